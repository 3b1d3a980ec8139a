//! Exhaustive search for mates of a few plies, with no table.

use std::ops::ControlFlow::{Break, Continue};

use crate::bits::*;
use crate::board::{Board, BoardMove};

/// The result of looking for a mate in one.
#[derive(Clone, Copy)]
pub(crate) enum MateInOne {
    Found(BoardMove),
    /// No check mates at once, but there may be a longer mate.
    NotFound,
    /// There is no check at all, and so no mate of any length.
    NoCheck,
}

impl Board {
    /// The escapes that are left after the attacker's `mv`, unless it uncovers another piece.
    #[inline(always)]
    pub(crate) fn escapes_after(&self, mv: BoardMove, escapes: Bits) -> Bits {
        let occupied = self.occupied() & !bit(self.kings[DEFENDER]) & !bit(mv.from);
        escapes & !attacks(ATTACKER, mv.kind, mv.to, occupied) & !bit(mv.to)
    }

    pub(crate) fn mate_in_one(&self) -> MateInOne {
        let attacked = self.attack_map(ATTACKER);
        let escapes = self.escapes(&attacked);
        let around = step_attacks(DEFENDER, KING, self.kings[DEFENDER]);
        // A distant drop never mates a defender who holds a piece that can go anywhere. Whenever
        // one is a check, so is the drop beside the king.
        let can_block = (SILVER..=GOLD).any(|kind| self.hands[DEFENDER].has(kind));
        let mut any_check = false;
        let found = self.checks(if can_block { around } else { ALL }, |mv| {
            any_check = true;
            let may_discover = has(attacked.by_sliders, mv.from);
            let king_escapes = !may_discover
                && ((has(around, mv.to) && !attacked.supports(mv))
                    || self.escapes_after(mv, escapes) != 0);
            if king_escapes || self.after(ATTACKER, mv).has_evasion() {
                Continue(())
            } else {
                Break(mv)
            }
        });
        match found {
            Break(mv) => MateInOne::Found(mv),
            // An attacker who is in check may have only a distant drop, which was not tried.
            Continue(()) if any_check || self.checkers(ATTACKER) != 0 => MateInOne::NotFound,
            Continue(()) => MateInOne::NoCheck,
        }
    }

    /// The first move and the length of the shortest mate within `plies`.
    pub(crate) fn short_mate(&self, plies: u16) -> Option<(BoardMove, u16)> {
        match self.mate_in_one() {
            MateInOne::Found(mv) => Some((mv, 1)),
            MateInOne::NoCheck => None,
            MateInOne::NotFound => {
                (3..=plies).step_by(2).find_map(|plies| Some((self.mating_check(plies)?, plies)))
            }
        }
    }

    /// A check after which every evasion is mated, within `plies` in all. `plies` is at least 3.
    fn mating_check(&self, plies: u16) -> Option<BoardMove> {
        let mated = |board: Board| match board.mate_in_one() {
            MateInOne::Found(_) => true,
            MateInOne::NoCheck => false,
            MateInOne::NotFound => plies > 3 && board.mating_check(plies - 2).is_some(),
        };
        let found = self.checks(ALL, |check| {
            let board = self.after(ATTACKER, check);
            let escape = board.evasions(|mv| {
                if mated(board.after(DEFENDER, mv)) { Continue(()) } else { Break(()) }
            });
            if escape.is_break() { Continue(()) } else { Break(check) }
        });
        found.break_value()
    }
}
