//! First guesses at a new node's proof and disproof numbers (df-pn+).

use crate::bits::*;
use crate::board::{Board, Cover, Step};

/// The number of one unexplored leaf. Above 1, so that guesses can differ by less than a leaf.
pub(crate) const UNIT: u32 = 4;

/// The surroundings of the defender's king, before a check.
pub(crate) struct Surroundings {
    attack: Cover,
    defence: Cover,
    escapes: Bits,
}

impl Surroundings {
    #[inline(always)]
    pub(crate) fn of(board: &Board) -> Self {
        let attack = board.cover(ATTACKER);
        Self { escapes: board.escapes(&attack), attack, defence: board.cover(DEFENDER) }
    }

    /// A check is about as hard to prove as it has answers.
    #[inline(always)]
    pub(crate) fn after_check(&self, board: &Board, step: Step) -> [u32; 2] {
        let adjacent = has(steps(DEFENDER, KING, board.kings[DEFENDER]), step.to);
        let supported = self.attack.supports(step);
        let guards = u32::from(has(self.defence.once, step.to))
            + u32::from(has(self.defence.twice, step.to));
        let captures = guards + u32::from(adjacent && !supported);
        let escapes = board.escapes_after(step, self.escapes).count_ones();
        let distant = u32::from(!adjacent && step.kind != KNIGHT);
        let sacrifice = u32::from(captures > 0 && board.kind(step.to) == 0);
        [
            2 + UNIT * (escapes + sacrifice) + 3 * (captures + distant),
            UNIT + UNIT * u32::from(captures == 0),
        ]
    }
}

/// Capturing the checker is the likeliest defence, and an interposition the least likely.
#[inline(always)]
pub(crate) fn after_evasion(board: &Board, step: Step) -> [u32; 2] {
    if board.kind(step.to) != 0 {
        [UNIT + 3, UNIT]
    } else if step.kind == KING {
        [UNIT, UNIT]
    } else {
        [UNIT, 2 * UNIT]
    }
}
