//! A hand in one word, so that hands compare in one subtraction.

use crate::bits::{GOLD, PAWN};

/// Five bits for pawns and three for each other kind, each with a spare bit above: 30 in all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Hand(pub u32);

const SHIFT: [u32; 8] = [0, 0, 6, 10, 14, 18, 22, 26];
const FIELD: [u32; 8] = [0, 31, 7 << 6, 7 << 10, 7 << 14, 7 << 18, 7 << 22, 7 << 26];
const SPARE_BITS: u32 = 0x2222_2220;

/// The field of a kind, promoted or not.
#[inline(always)]
fn field(kind: u8) -> u32 {
    FIELD[usize::from(kind & 7)]
}

impl Hand {
    pub(crate) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(crate) fn has(self, kind: u8) -> bool {
        self.0 & field(kind) != 0
    }

    pub(crate) fn count(self, kind: u8) -> u32 {
        (self.0 & field(kind)) >> SHIFT[usize::from(kind & 7)]
    }

    pub(crate) fn size(self) -> u32 {
        (PAWN..=GOLD).map(|kind| self.count(kind)).sum()
    }

    #[inline(always)]
    pub(crate) fn with(self, kind: u8) -> Self {
        Self(self.0 + (1 << SHIFT[usize::from(kind & 7)]))
    }

    /// One fewer of `kind`, if there is one.
    #[inline(always)]
    pub(crate) fn without(self, kind: u8) -> Self {
        Self(self.0 - (u32::from(self.has(kind)) << SHIFT[usize::from(kind & 7)]))
    }

    /// This hand, with as many of `kind` as `other` has.
    #[inline(always)]
    pub(crate) fn with_count_of(self, kind: u8, other: Self) -> Self {
        Self(self.0 & !field(kind) | other.0 & field(kind))
    }

    /// Whether it has at least as many of every kind.
    #[inline(always)]
    pub(crate) fn covers(self, other: Self) -> bool {
        ((self.0 | SPARE_BITS) - other.0) & SPARE_BITS == SPARE_BITS
    }

    pub(crate) fn sum(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    /// A mask of the fields in which it has at least as many as `other`.
    #[inline(always)]
    fn not_fewer(self, other: Self) -> u32 {
        let spare = ((self.0 | SPARE_BITS) - other.0) & SPARE_BITS;
        // Turns each spare bit into ones over the field below it. The pawns' spare bit is 32.
        spare - (((spare & !32) >> 3) | ((spare & 32) >> 5))
    }

    /// The greater count of each kind.
    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(other.0 ^ ((self.0 ^ other.0) & self.not_fewer(other)))
    }

    /// The smaller count of each kind.
    #[inline(always)]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 ^ ((self.0 ^ other.0) & self.not_fewer(other)))
    }
}

#[test]
fn hands_compare_kind_by_kind() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random = || {
        let kinds = (PAWN..=GOLD)
            .flat_map(|kind| vec![kind; rng.usize(..if kind == PAWN { 19 } else { 5 })]);
        kinds.fold(Hand::EMPTY, Hand::with)
    };
    for _ in 0..2000 {
        let (a, b) = (random(), random());
        assert_eq!(a.covers(b), (PAWN..=GOLD).all(|kind| a.count(kind) >= b.count(kind)));
        for kind in PAWN..=GOLD {
            assert_eq!(a.union(b).count(kind), a.count(kind).max(b.count(kind)));
            assert_eq!(a.intersection(b).count(kind), a.count(kind).min(b.count(kind)));
        }
    }
}
