//! First guesses at a new node's proof and disproof numbers (df-pn+).

use crate::bits::*;
use crate::board::{AttackMap, Board, BoardMove};
use crate::numbers::{LEAF_NUMBER, Numbers};

/// The surroundings of the defender's king, before a check.
pub(crate) struct Surroundings {
    attack: AttackMap,
    defence: AttackMap,
    escapes: Bits,
}

impl Surroundings {
    #[inline(always)]
    pub(crate) fn of(board: &Board) -> Self {
        let attack = board.attack_map(ATTACKER);
        Self { escapes: board.escapes(&attack), attack, defence: board.attack_map(DEFENDER) }
    }

    /// A check is about as hard to prove as it has answers.
    #[inline(always)]
    pub(crate) fn after_check(&self, board: &Board, mv: BoardMove) -> Numbers {
        let adjacent = has(step_attacks(DEFENDER, KING, board.kings[DEFENDER]), mv.to);
        let supported = self.attack.supports(mv);
        let guards =
            u32::from(has(self.defence.once, mv.to)) + u32::from(has(self.defence.twice, mv.to));
        let captures = guards + u32::from(adjacent && !supported);
        let escapes = board.escapes_after(mv, self.escapes).count_ones();
        let distant = u32::from(!adjacent && mv.kind != KNIGHT);
        let sacrifice = u32::from(captures > 0 && board.kind(mv.to) == 0);
        let proof = 2 + LEAF_NUMBER * (escapes + sacrifice) + 3 * (captures + distant);
        let disproof = LEAF_NUMBER + LEAF_NUMBER * u32::from(captures == 0);
        Numbers::new(proof, disproof)
    }
}

/// Capturing the checker is the likeliest defence, and an interposition the least likely.
#[inline(always)]
pub(crate) fn after_evasion(board: &Board, mv: BoardMove) -> Numbers {
    if board.kind(mv.to) != 0 {
        Numbers::new(LEAF_NUMBER + 3, LEAF_NUMBER)
    } else if mv.kind == KING {
        Numbers::new(LEAF_NUMBER, LEAF_NUMBER)
    } else {
        Numbers::new(LEAF_NUMBER, 2 * LEAF_NUMBER)
    }
}
