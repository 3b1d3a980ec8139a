//! One position of the search tree.

use std::sync::Arc;

use shogi::Move;

/// What the allocator adds to a block.
const BLOCK_OVERHEAD: usize = 16;

/// A legal move and its prior, in four bytes that sort by the prior.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge(u32);

impl Edge {
    pub(crate) fn new(mv: Move, prior: f32) -> Self {
        Self((prior.to_bits() + 0x8000) & 0xffff_0000 | u32::from(mv.raw()))
    }

    pub(crate) fn mv(self) -> Move {
        Move::from_raw(self.0 as u16)
    }

    pub(crate) fn prior(self) -> f32 {
        f32::from_bits(self.0 & 0xffff_0000)
    }
}

/// What one evaluation says of a position. The tree and the cache share its edges.
#[derive(Clone)]
pub(crate) struct Expansion {
    /// Likeliest first.
    pub edges: Arc<[Edge]>,
    /// The side to move's chance of winning, and of having a mate.
    pub value: f32,
    pub mate: f32,
}

pub(crate) fn edge_bytes(edges: &[Edge]) -> usize {
    size_of_val(edges) + 2 * size_of::<usize>() + BLOCK_OVERHEAD
}

/// A result that holds against any play, for the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    /// `first` is [`Move::MOVE_WIN`] for a declaration.
    Win {
        first: Move,
        plies: u16,
    },
    Loss {
        plies: u16,
    },
}

pub(crate) struct Node {
    /// The move that leads here.
    pub mv: Move,
    pub prior: f32,
    pub visits: u64,
    /// The sum of the visits' values, for the side that played `mv`.
    pub wins: f64,
    /// Playouts under way through here. The node is not pruned while there are any.
    pub pending: u32,
    /// A thread is working this leaf out.
    pub claimed: bool,
    /// It, or something below it, was scored as a repetition.
    pub repeats: bool,
    pub proof: Option<Proof>,
    /// `None` for a leaf, and for a branch that was pruned.
    pub edges: Option<Arc<[Edge]>>,
    /// The first few edges, in their order.
    pub children: Vec<Node>,
    /// The bytes of everything below it.
    pub bytes: usize,
    /// The predicted chance of a mate.
    pub mate: f32,
    /// The visits at which df-pn is due to look again; never, if there is no mate.
    pub recheck_at: u32,
}

/// A node's place in its parent's list, which is at least half full.
pub(crate) const NODE_BYTES: usize = size_of::<Node>() * 3 / 2 + BLOCK_OVERHEAD;
const _: () = assert!(size_of::<Node>() <= 96);

impl Node {
    pub(crate) fn new(mv: Move, prior: f32) -> Self {
        Self {
            mv,
            prior,
            visits: 0,
            wins: 0.0,
            pending: 0,
            claimed: false,
            repeats: false,
            proof: None,
            edges: None,
            children: Vec::new(),
            bytes: 0,
            mate: 0.0,
            recheck_at: u32::MAX,
        }
    }

    /// The mean value for the side that played `mv`.
    pub(crate) fn mean(&self) -> Option<f32> {
        (self.visits > 0).then(|| (self.wins / self.visits as f64).clamp(0.0, 1.0) as f32)
    }

    /// The likeliest move that has no child yet.
    pub(crate) fn next_edge(&self) -> Option<Edge> {
        self.edges.as_ref()?.get(self.children.len()).copied()
    }

    pub(crate) fn add_child(&mut self, edge: Edge) {
        if self.children.len() == self.children.capacity() {
            self.children.reserve_exact(self.children.len().div_ceil(2).max(1));
        }
        self.children.push(Self::new(edge.mv(), edge.prior()));
    }

    /// What its children prove: the fastest win, or the slowest loss once every move loses.
    pub(crate) fn proof_from_children(&self) -> Option<Proof> {
        let wins = self.children.iter().filter_map(|child| match child.proof? {
            Proof::Loss { plies } => Some((plies, child.mv)),
            Proof::Win { .. } => None,
        });
        if let Some((plies, first)) = wins.min_by_key(|&(plies, _)| plies) {
            return Some(Proof::Win { first, plies: plies + 1 });
        }
        if self.next_edge().is_some() {
            return None;
        }
        let longest = self.children.iter().try_fold(0, |longest, child| match child.proof? {
            Proof::Win { plies, .. } => Some(longest.max(plies)),
            Proof::Loss { .. } => None,
        });
        Some(Proof::Loss { plies: longest? + 1 })
    }

    /// How good a choice it is: proved wins, then by visits, then proved losses.
    pub(crate) fn standing(&self) -> (i8, i64) {
        match self.proof {
            Some(Proof::Loss { plies }) => (1, -i64::from(plies)),
            None => (0, self.visits as i64),
            Some(Proof::Win { plies, .. }) => (-1, plies.into()),
        }
    }

    /// The index of the child that the principal variation goes through.
    pub(crate) fn best_child(&self) -> Option<usize> {
        let (index, child) =
            self.children.iter().enumerate().rev().max_by_key(|(_, child)| child.standing())?;
        let is_best = match child.proof {
            None => child.visits > 0,
            // An untried move is better than one that is known to lose.
            Some(Proof::Win { .. }) => self.next_edge().is_none(),
            Some(Proof::Loss { .. }) => true,
        };
        is_best.then_some(index)
    }
}
