//! Proof and disproof numbers.

use std::ops::{Index, IndexMut};

use crate::bits::{ATTACKER, DEFENDER};

/// The number of one unexplored leaf. It is above 1, so that guesses can differ by less than a
/// leaf.
pub(crate) const LEAF_NUMBER: u32 = 4;

/// Estimates of the work that each side needs to win a node. Indexing by `ATTACKER` gives the
/// proof number, and by `DEFENDER` the disproof number.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Numbers([u32; 2]);

impl Numbers {
    /// What the table holds for a node that has no numbers.
    pub(crate) const NONE: Self = Self::new(0, 0);

    #[inline(always)]
    pub(crate) const fn new(proof: u32, disproof: u32) -> Self {
        Self([proof, disproof])
    }

    #[inline(always)]
    pub(crate) fn proof(self) -> u32 {
        self[ATTACKER]
    }

    #[inline(always)]
    pub(crate) fn disproof(self) -> u32 {
        self[DEFENDER]
    }

    /// The greater proof number and the greater disproof number.
    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self::new(self.proof().max(other.proof()), self.disproof().max(other.disproof()))
    }

    /// Whether both numbers are below their thresholds.
    #[inline(always)]
    pub(crate) fn are_below(self, thresholds: Self) -> bool {
        self.proof() < thresholds.proof() && self.disproof() < thresholds.disproof()
    }
}

impl Index<usize> for Numbers {
    type Output = u32;

    #[inline(always)]
    fn index(&self, side: usize) -> &u32 {
        &self.0[side]
    }
}

impl IndexMut<usize> for Numbers {
    #[inline(always)]
    fn index_mut(&mut self, side: usize) -> &mut u32 {
        &mut self.0[side]
    }
}
