//! The current path, and disproofs that rest on returning to it.
//!
//! A check that leads back to an ancestor's board, with no better hand, fails: a shortest mate
//! never does that. But reached another way the same position may be mate, so such a disproof is
//! kept out of the table. It is stored here under the path down to the deepest ancestor it needs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::bits::PAWN;
use crate::board::mix;
use crate::hand::Hand;

const BUCKETS: usize = 1024;
const NO_DEPTH: u16 = u16::MAX;
/// About what one stored disproof takes in the two maps.
const BYTES_PER_DISPROOF: usize = 128;

/// The depths of the shallowest and the deepest ancestor that a disproof may need.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Cycle {
    pub shallowest: u16,
    deepest: u16,
}

impl Cycle {
    pub(crate) const NONE: Self = Self { shallowest: NO_DEPTH, deepest: 0 };

    /// The ancestors that two disproofs need between them.
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            shallowest: self.shallowest.min(other.shallowest),
            deepest: self.deepest.max(other.deepest),
        }
    }

    /// The ancestors that are still needed once the node at `depth` is itself disproved.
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

/// A disproof that holds only below certain ancestors.
#[derive(Clone, Copy)]
pub(crate) struct PathDisproof {
    /// There is no mate in fewer plies.
    pub plies: u16,
    pub cycle: Cycle,
}

/// The positions from the root to the node being searched.
pub(crate) struct Path {
    ancestors: Vec<Ancestor>,
    /// For each bucket of keys, the depth of its deepest ancestor.
    latest: Box<[u16; BUCKETS]>,
    /// For each position, the depths of the ancestors under which it has a disproof.
    depths: FxHashMap<u64, SmallVec<[u16; 8]>>,
    /// Keyed by the position's hash XORed with that ancestor's `path`.
    disproofs: FxHashMap<u64, PathDisproof>,
    capacity: usize,
}

fn position_hash(key: u64, hand: Hand) -> u64 {
    key ^ mix(hand.0.into())
}

impl Path {
    /// An empty path whose disproofs take about `bytes` at most.
    pub(crate) fn new(bytes: usize) -> Self {
        Self {
            ancestors: Vec::new(),
            latest: Box::new([NO_DEPTH; BUCKETS]),
            depths: FxHashMap::default(),
            disproofs: FxHashMap::default(),
            capacity: (bytes / BYTES_PER_DISPROOF).max(1000),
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

    pub(crate) fn store_disproof(&mut self, key: u64, hand: Hand, disproof: PathDisproof) {
        let deepest = disproof.cycle.deepest;
        if self.disproofs.len() >= self.capacity {
            self.forget();
        }
        let position = position_hash(key, hand);
        let depths = self.depths.entry(position).or_default();
        if !depths.contains(&deepest) {
            depths.push(deepest);
        }
        self.disproofs.insert(position ^ self.ancestors[usize::from(deepest)].path, disproof);
    }

    /// A stored disproof that holds on this path and rules out a mate within `plies`.
    pub(crate) fn find_disproof(&self, key: u64, hand: Hand, plies: u16) -> Option<PathDisproof> {
        let position = position_hash(key, hand);
        let paths = self
            .depths
            .get(&position)?
            .iter()
            .filter_map(|&depth| self.ancestors.get(usize::from(depth)));
        paths
            .filter_map(|ancestor| self.disproofs.get(&(position ^ ancestor.path)).copied())
            .find(|found| found.plies > plies)
    }
}
