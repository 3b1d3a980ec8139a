//! One position of the search tree.

use std::sync::Arc;

use shogi::Move;

/// What the allocator adds to a block.
const BLOCK_OVERHEAD: usize = 16;
/// About two standard deviations of one playout's value.
const CAUTION: f32 = 0.35;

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
    /// The chance of winning, for the side that played `mv`. [`Node::revalue`] keeps it current.
    pub value: f32,
    /// The same from the visits that ended here rather than in a child, and their number. That is
    /// one, unless the leaf is a repetition or its branch was pruned.
    pub own_value: f32,
    pub own_visits: u32,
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
            value: 0.5,
            own_value: 0.5,
            own_visits: 0,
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

    /// Its value, once it has been visited.
    pub(crate) fn mean(&self) -> Option<f32> {
        (self.visits > 0).then_some(self.value)
    }

    /// A value that the move is very likely worth, for the side that plays it.
    pub(crate) fn lower_bound(&self) -> f32 {
        self.mean().map_or(f32::MIN, |mean| mean - CAUTION / (self.visits as f32).sqrt())
    }

    /// Counts a visit that ended here with `value`, for the side that played `mv`.
    pub(crate) fn add_own(&mut self, value: f32) {
        self.own_visits = self.own_visits.saturating_add(1);
        self.own_value += (value - self.own_value) / self.own_visits as f32;
    }

    /// Works out its value from its own and its children's. A plain mean of the visits would count
    /// every bad move that was tried, though nobody would play it. So a child's visits count less
    /// the further it is behind the leading one: `1 / e` as much at `1 / discount` behind.
    pub(crate) fn revalue(&mut self, discount: f32) {
        if let Some(proof) = self.proof {
            self.value = f32::from(matches!(proof, Proof::Loss { .. }));
            return;
        }
        let visited = || self.children.iter().filter(|child| child.visits > 0);
        let open = visited().filter(|child| child.proof.is_none());
        let leader = open.max_by(|a, b| a.lower_bound().total_cmp(&b.lower_bound()));
        let leading = leader.map_or(0.0, |child| child.value);
        let mut total = self.own_visits as f32;
        let mut sum = total * self.own_value;
        for child in visited() {
            // What was believed about a proved move is void. It counts once, at its true value.
            let visits = if child.proof.is_some() { 1.0 } else { child.visits as f32 };
            let weight = visits * (-discount * (leading - child.value).max(0.0)).exp();
            (total, sum) = (total + weight, sum + weight * (1.0 - child.value));
        }
        if total > 0.0 {
            self.value = (sum / total).clamp(0.0, 1.0);
        }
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
