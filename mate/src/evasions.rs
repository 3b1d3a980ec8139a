//! The defender's legal answers to a check.

use std::ops::ControlFlow;

use crate::bits::*;
use crate::board::{Board, BoardMove, NO_SQUARE, PlacedPiece};
use crate::promotions::visit_promotion_choices;

impl Board {
    /// Visits every legal evasion: captures of the checker, king moves, interpositions from the
    /// board, and last the drops, square by square.
    #[inline(always)]
    pub(crate) fn evasions<B>(
        &self,
        mut visit: impl FnMut(BoardMove) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let king = self.kings[DEFENDER];
        let occupied = self.occupied();
        let checkers = self.checkers(DEFENDER);
        // A pinned piece can never reach the line of another check.
        let movable = !self.king_blockers(DEFENDER) & !bit(king);
        let moves_to = |squares: Bits, visit: &mut _| {
            for to in Squares(squares) {
                for from in Squares(self.attackers(DEFENDER, to, occupied) & movable) {
                    let piece = PlacedPiece { side: DEFENDER, kind: self.kind(from), square: from };
                    visit_promotion_choices(piece, bit(to), bit(to), visit)?;
                }
            }
            ControlFlow::Continue(())
        };

        moves_to(if more_than_one(checkers) { 0 } else { checkers }, &mut visit)?;
        for to in Squares(step_attacks(DEFENDER, KING, king) & !self.sides[DEFENDER]) {
            if self.attackers(ATTACKER, to, occupied ^ bit(king)) == 0 {
                visit(BoardMove { from: king, to, kind: KING })?;
            }
        }
        let gap = self.interposition_squares(DEFENDER, checkers);
        moves_to(gap, &mut visit)?;
        for to in Squares(gap) {
            for kind in [PAWN, KNIGHT, LANCE, SILVER, GOLD, BISHOP, ROOK] {
                let mv = BoardMove { from: NO_SQUARE, to, kind };
                let allowed = self.hands[DEFENDER].has(kind)
                    && has(UNPROMOTED_SQUARES[DEFENDER][usize::from(kind)], to);
                if allowed && (kind != PAWN || self.may_interpose_pawn(mv)) {
                    visit(mv)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// A dropped pawn may neither be doubled nor mate the attacker's king.
    fn may_interpose_pawn(&self, mv: BoardMove) -> bool {
        let gives_check = has(step_attacks(DEFENDER, PAWN, mv.to), self.kings[ATTACKER]);
        !self.has_pawn_on_file(DEFENDER, mv.to)
            && (!gives_check || self.after(DEFENDER, mv).reversed().has_evasion())
    }

    pub(crate) fn has_evasion(&self) -> bool {
        self.evasions(ControlFlow::Break).is_break()
    }
}
