//! Futile interpositions at the very end of a mate, which the board shows without a search.

use std::ops::ControlFlow::{Break, Continue};

use crate::bits::*;
use crate::board::{Board, BoardMove, NO_SQUARE};

impl Board {
    /// Whether `evasion` puts a piece between the king and the checker.
    #[inline(always)]
    pub(crate) fn interposes(&self, evasion: BoardMove) -> bool {
        evasion.kind != KING && self.kind(evasion.to) == 0
    }

    /// Whether `evasion` is an interposition that the checking piece captures, after which the
    /// defender has no move but further interpositions of this sort.
    pub(crate) fn is_futile_at_end(&self, evasion: BoardMove) -> bool {
        if !self.interposes(evasion) {
            return false;
        }
        // The recursion ends, because the checking piece comes nearer with each capture. If only
        // another piece can capture, the interposition has changed the mate, and counts.
        let checker = self.checkers(DEFENDER);
        let blocked = self.after(DEFENDER, evasion);
        let mates = |check: BoardMove| {
            let mut next = blocked.after(ATTACKER, check);
            // A dropped piece is handed back. One from the board was never the defender's to drop.
            if evasion.is_drop() {
                next.hands = self.hands;
            }
            next.is_composers_mate()
        };
        let found = blocked.checks(0, |check| {
            let takes = check.to == evasion.to && has(checker, check.from);
            if takes && mates(check) { Break(()) } else { Continue(()) }
        });
        found.is_break()
    }

    /// Whether the defender is mated, if futile interpositions are not counted.
    pub(crate) fn is_composers_mate(&self) -> bool {
        let mut dropped_on = NO_SQUARE;
        let defence = self.evasions(|evasion| {
            // All drops on one square end alike, so only the first is tested. That does not hold
            // if the attacker has a king, which some of them might check.
            let is_like_the_last =
                evasion.is_drop() && evasion.to == dropped_on && self.kings[ATTACKER] == NO_SQUARE;
            if evasion.is_drop() {
                dropped_on = evasion.to;
            }
            if is_like_the_last || self.is_futile_at_end(evasion) {
                Continue(())
            } else {
                Break(())
            }
        });
        defence.is_continue()
    }
}
