//! The defender's legal answers to a check.

use std::ops::ControlFlow;

use crate::bits::*;
use crate::board::{Board, NOWHERE, Step};
use crate::checks::arrivals;

impl Board {
    /// Visits every legal evasion: captures of the checker, king moves, moves into the gap, and
    /// last the drops, square by square.
    #[inline(always)]
    pub(crate) fn evasions<B>(
        &self,
        mut visit: impl FnMut(Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (king, occupied) = (self.kings[DEFENDER], self.occupied());
        let checkers = self.checkers(DEFENDER);
        // A pinned piece can never reach the line of another check.
        let movable = !self.shields(DEFENDER) & !bit(king);
        let moves_to = |squares: Bits, visit: &mut _| {
            for to in Squares(squares) {
                for from in Squares(self.attackers(DEFENDER, to, occupied) & movable) {
                    arrivals((DEFENDER, self.kind(from), from), bit(to), bit(to), visit)?;
                }
            }
            ControlFlow::Continue(())
        };

        moves_to(if several(checkers) { 0 } else { checkers }, &mut visit)?;
        for to in Squares(steps(DEFENDER, KING, king) & !self.sides[DEFENDER]) {
            if self.attackers(ATTACKER, to, occupied ^ bit(king)) == 0 {
                visit(Step { from: king, to, kind: KING })?;
            }
        }
        let gap = self.gap(DEFENDER, checkers);
        moves_to(gap, &mut visit)?;
        for to in Squares(gap) {
            for kind in [PAWN, KNIGHT, LANCE, SILVER, GOLD, BISHOP, ROOK] {
                let step = Step { from: NOWHERE, to, kind };
                let allowed =
                    self.hands[DEFENDER].has(kind) && has(STANDS[DEFENDER][usize::from(kind)], to);
                if allowed && (kind != PAWN || self.may_interpose_pawn(step)) {
                    visit(step)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn may_interpose_pawn(&self, step: Step) -> bool {
        let gives_check = has(steps(DEFENDER, PAWN, step.to), self.kings[ATTACKER]);
        !self.has_pawn_on_file(DEFENDER, step.to)
            && (!gives_check || self.after(DEFENDER, step).reversed().has_evasion())
    }

    pub(crate) fn has_evasion(&self) -> bool {
        self.evasions(ControlFlow::Break).is_break()
    }
}
