//! The current path, and disproofs that rest on returning to it.
//!
//! A check that leads back to an ancestor's board, with no better hand, fails: a shortest mate
//! never does that. But reached another way the same position may be mate, so such a disproof is
//! kept out of the table. It is filed here under the path down to the deepest ancestor it needs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::bits::PAWN;
use crate::board::mix;
use crate::hand::Hand;

const BUCKETS: usize = 1024;
const NONE: u16 = u16::MAX;

/// The depths of the shallowest and the deepest ancestor that a disproof may need.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Cycle {
    pub shallowest: u16,
    deepest: u16,
}

impl Cycle {
    pub(crate) const NONE: Self = Self { shallowest: NONE, deepest: 0 };

    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            shallowest: self.shallowest.min(other.shallowest),
            deepest: self.deepest.max(other.deepest),
        }
    }

    /// What is left once the node at `depth` is refuted itself.
    pub(crate) fn above(self, depth: u16) -> Self {
        if self.shallowest >= depth {
            Self::NONE
        } else {
            Self { deepest: self.deepest.min(depth - 1), ..self }
        }
    }
}

struct Ancestor {
    key: u64,
    hand: Hand,
    /// A hash of the whole path down to here.
    path: u64,
    /// The next ancestor up in the same bucket.
    previous: u16,
}

pub(crate) struct Path {
    ancestors: Vec<Ancestor>,
    latest: Box<[u16; BUCKETS]>,
    /// For a position, the depths under whose paths something is filed.
    depths: FxHashMap<u64, SmallVec<[u16; 8]>>,
    disproofs: FxHashMap<u64, (u16, Cycle)>,
    capacity: usize,
}

fn position(key: u64, hand: Hand) -> u64 {
    key ^ mix(hand.0.into())
}

impl Path {
    /// An empty path whose disproofs take about `bytes` at most.
    pub(crate) fn new(bytes: usize) -> Self {
        let (depths, disproofs) = Default::default();
        Self {
            ancestors: Vec::new(),
            latest: Box::new([NONE; BUCKETS]),
            depths,
            disproofs,
            capacity: (bytes / 128).max(1000),
        }
    }

    pub(crate) fn forget(&mut self) {
        self.depths.clear();
        self.disproofs.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, key: u64, hand: Hand) {
        let path = mix(self.ancestors.last().map_or(0, |parent| parent.path) ^ key)
            .wrapping_add(hand.0.into());
        let previous = std::mem::replace(
            &mut self.latest[key as usize % BUCKETS],
            self.ancestors.len() as u16,
        );
        self.ancestors.push(Ancestor { key, hand, path, previous });
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        let last = self.ancestors.pop().expect("a node to leave");
        self.latest[last.key as usize % BUCKETS] = last.previous;
    }

    /// The cycle that a position would close.
    #[inline]
    pub(crate) fn closed_by(&self, key: u64, hand: Hand) -> Option<Cycle> {
        let mut depth = self.latest[key as usize % BUCKETS];
        while let Some(ancestor) = self.ancestors.get(usize::from(depth)) {
            if ancestor.key == key && ancestor.hand.covers(hand) {
                return Some(Cycle { shallowest: depth, deepest: depth });
            }
            depth = ancestor.previous;
        }
        None
    }

    /// The depth of the first position that comes again with more pawns in the attacker's hand.
    pub(crate) fn pawn_loop(&self) -> Option<usize> {
        self.ancestors.iter().find_map(|later| {
            let depth = usize::from(later.previous);
            let earlier = self.ancestors.get(depth)?;
            let gains = later.hand.covers(earlier.hand.with(PAWN));
            (earlier.key == later.key && gains).then_some(depth)
        })
    }

    pub(crate) fn file(&mut self, key: u64, hand: Hand, plies: u16, cycle: Cycle) {
        if self.disproofs.len() >= self.capacity {
            self.forget();
        }
        let position = position(key, hand);
        let depths = self.depths.entry(position).or_default();
        if !depths.contains(&cycle.deepest) {
            depths.push(cycle.deepest);
        }
        self.disproofs
            .insert(position ^ self.ancestors[usize::from(cycle.deepest)].path, (plies, cycle));
    }

    /// A filed disproof that holds on this path and rules out a mate within `plies`.
    pub(crate) fn find(&self, key: u64, hand: Hand, plies: u16) -> Option<(u16, Cycle)> {
        let position = position(key, hand);
        let paths = self
            .depths
            .get(&position)?
            .iter()
            .filter_map(|&depth| self.ancestors.get(usize::from(depth)));
        paths
            .filter_map(|ancestor| self.disproofs.get(&(position ^ ancestor.path)).copied())
            .find(|found| found.0 > plies)
    }
}
