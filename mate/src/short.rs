//! Exhaustive search for mates of a few plies, with no table.

use std::ops::ControlFlow::{Break, Continue};

use crate::bits::*;
use crate::board::{Board, Step};

impl Board {
    /// The escapes that are left after the attacker's `step`, unless it uncovers another piece.
    #[inline(always)]
    pub(crate) fn escapes_after(&self, step: Step, escapes: Bits) -> Bits {
        let occupied = self.occupied() & !bit(self.kings[DEFENDER]) & !bit(step.from);
        escapes & !attacks(ATTACKER, step.kind, step.to, occupied) & !bit(step.to)
    }

    /// A move that mates; else whether there is any check.
    pub(crate) fn mate_in_one(&self) -> Result<Step, bool> {
        let cover = self.cover(ATTACKER);
        let (escapes, around) = (self.escapes(&cover), steps(DEFENDER, KING, self.kings[DEFENDER]));
        // A distant drop never mates a defender who holds a piece that can go anywhere. Whenever
        // one is a check, so is the drop beside the king.
        let can_block = (SILVER..=GOLD).any(|kind| self.hands[DEFENDER].has(kind));
        let mut any_check = false;
        let found = self.checks(if can_block { around } else { ALL }, |step| {
            any_check = true;
            let uncovers = has(cover.from_afar, step.from);
            let hopeless = !uncovers
                && ((has(around, step.to) && !cover.supports(step))
                    || self.escapes_after(step, escapes) != 0);
            if hopeless || self.after(ATTACKER, step).has_evasion() {
                Continue(())
            } else {
                Break(step)
            }
        });
        // In check, a drop may be legal only at a distance.
        found.break_value().ok_or_else(|| any_check || self.checkers(ATTACKER) != 0)
    }

    /// The first move and the length of the shortest mate within `plies`.
    pub(crate) fn short_mate(&self, plies: u16) -> Option<(Step, u16)> {
        match self.mate_in_one() {
            Ok(step) => Some((step, 1)),
            Err(false) => None,
            Err(true) => {
                (3..=plies).step_by(2).find_map(|plies| Some((self.forcing_check(plies)?, plies)))
            }
        }
    }

    fn forcing_check(&self, plies: u16) -> Option<Step> {
        let mated = |board: Board| match board.mate_in_one() {
            Ok(_) => true,
            Err(any_check) => any_check && plies > 3 && board.forcing_check(plies - 2).is_some(),
        };
        let found = self.checks(ALL, |check| {
            let board = self.after(ATTACKER, check);
            let escape = board.evasions(|step| {
                if mated(board.after(DEFENDER, step)) { Continue(()) } else { Break(()) }
            });
            if escape.is_break() { Continue(()) } else { Break(check) }
        });
        found.break_value()
    }
}
