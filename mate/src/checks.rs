//! The attacker's legal checks.

use std::ops::ControlFlow;

use crate::bits::*;
use crate::board::{Board, BoardMove, NO_SQUARE, PlacedPiece};
use crate::promotions::visit_promotion_choices;

impl Board {
    /// Visits every legal check. Drops other than a knight's are limited to `drop_squares`.
    #[inline(always)]
    pub(crate) fn checks<B>(
        &self,
        drop_squares: Bits,
        mut visit: impl FnMut(BoardMove) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let king = self.kings[DEFENDER];
        let own_king = self.kings[ATTACKER];
        let occupied = self.occupied();
        // By unpromoted kind: the squares from which a slider checks.
        let mut lines = [0; 8];
        lines[usize::from(ROOK)] = attacks(DEFENDER, ROOK, king, occupied);
        lines[usize::from(BISHOP)] = attacks(DEFENDER, BISHOP, king, occupied);
        lines[usize::from(LANCE)] = lines[usize::from(ROOK)] & lance_line(DEFENDER, king);
        let checking_squares = |kind: u8| match kind {
            KING => 0,
            _ if kind == LANCE + PROMOTED => step_attacks(DEFENDER, kind, king),
            _ => step_attacks(DEFENDER, kind, king) | lines[usize::from(kind & 7)],
        };

        // An attacker who is in check must answer that with the same move.
        let checkers = self.checkers(ATTACKER);
        let (drop_targets, targets) = match self.interposition_squares(ATTACKER, checkers) {
            _ if checkers == 0 => (!occupied, !self.sides[ATTACKER]),
            _ if more_than_one(checkers) => (0, 0),
            gap => (gap, gap | checkers),
        };
        let discoverers = self.king_blockers(DEFENDER);
        let pinned = self.king_blockers(ATTACKER);
        for from in Squares(self.sides[ATTACKER] & (near(king) | self.sliders() | discoverers)) {
            let kind = self.kind(from);
            let discovered_checks =
                if has(discoverers, from) { !ray_through(king, from) } else { 0 };
            let mut moves = attacks(ATTACKER, kind, from, occupied);
            if kind == KING {
                let squares = Squares(moves & discovered_checks & !self.sides[ATTACKER]);
                let safe =
                    squares.filter(|&to| self.attackers(DEFENDER, to, occupied ^ bit(from)) == 0);
                moves = safe.fold(0, |safe, to| safe | bit(to));
            } else {
                moves &=
                    if has(pinned, from) { targets & ray_through(own_king, from) } else { targets };
            }
            let plain = checking_squares(kind) | discovered_checks;
            let promoted = checking_squares(kind | PROMOTED) | discovered_checks;
            let plain = match kind {
                PAWN | BISHOP | ROOK if self.is_relaxed && has(PROMOTION_ZONE[ATTACKER], from) => 0,
                PAWN | BISHOP | ROOK if self.is_relaxed => plain & !PROMOTION_ZONE[ATTACKER],
                _ => plain,
            };
            let piece = PlacedPiece { side: ATTACKER, kind, square: from };
            visit_promotion_choices(piece, moves & plain, moves & promoted, &mut visit)?;
        }

        for kind in [GOLD, SILVER, KNIGHT, LANCE, PAWN, ROOK, BISHOP] {
            if !self.hands[ATTACKER].has(kind) {
                continue;
            }
            let squares = checking_squares(kind)
                & drop_targets
                & if kind == KNIGHT { ALL } else { drop_squares };
            for to in Squares(squares) {
                let mv = BoardMove { from: NO_SQUARE, to, kind };
                // A pawn may neither be doubled nor mate by being dropped.
                if kind != PAWN
                    || (!self.has_pawn_on_file(ATTACKER, to)
                        && (self.is_relaxed || self.after(ATTACKER, mv).has_evasion()))
                {
                    visit(mv)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
