//! One position of the search tree.
//!
//! Values are chances of winning, from 0 to 1, and their names say whose. A *position value* is
//! for the side to move. A *move value* is for the side that has just moved, and so is
//! `1 - position_value`.

use std::sync::Arc;

use nn::Averaging;
use shogi::Move;

/// What the allocator adds to a block.
const BLOCK_OVERHEAD_BYTES: usize = 16;
/// How far one playout's value may be from the truth: about two standard deviations.
const PLAYOUT_ERROR: f32 = 0.35;
/// A node that may be mate gets a df-pn search of any depth at this many visits.
const FIRST_MATE_SEARCH_VISITS: u32 = 8;

/// A legal move and its prior, in four bytes that sort by the prior.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge(u32);

impl Edge {
    /// The prior is rounded to the upper half of its bits, and the move takes the lower half.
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
    /// Every legal move, likeliest first.
    pub edges: Arc<[Edge]>,
    pub position_value: f32,
    /// The predicted chance that the side to move has a mate.
    pub mate_chance: f32,
}

/// The memory that a shared list of edges takes, with its two reference counts.
pub(crate) fn edge_bytes(edges: &[Edge]) -> usize {
    size_of_val(edges) + 2 * size_of::<usize>() + BLOCK_OVERHEAD_BYTES
}

/// A result that holds against any play, and the most plies that it takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    /// `first` is the winning move, or [`Move::MOVE_WIN`] for a declaration.
    ToMoveWins {
        first: Move,
        plies: u16,
    },
    ToMoveLoses {
        plies: u16,
    },
}

impl From<mate::Mate> for Proof {
    fn from(mate: mate::Mate) -> Self {
        Self::ToMoveWins { first: mate.first, plies: mate.plies }
    }
}

/// Orders sibling moves from worst to best for the side that chooses among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Loses { plies: u16 },
    Unproved { visits: u64 },
    Wins { plies: std::cmp::Reverse<u16> },
}

pub(crate) struct Node {
    /// The move that leads here.
    pub mv: Move,
    pub prior: f32,
    /// The finished playouts that reached this node.
    pub visits: u64,
    /// The chance of winning for the side that played `mv`. [`Node::update_value`] keeps it current.
    pub move_value: f32,
    /// The visits that ended here rather than in a child. There is one, unless the node is a
    /// repetition or its branch was pruned.
    pub leaf_visits: u32,
    /// The mean of those visits' values, for the side that played `mv`.
    pub leaf_move_value: f32,
    /// Playouts under way through here. The node is not pruned while there are any.
    pub pending: u32,
    /// A thread is examining or evaluating this leaf.
    pub is_claimed: bool,
    /// This node, or one below it, was scored as a repetition.
    pub has_repetition: bool,
    pub proof: Option<Proof>,
    /// `None` for a leaf, and for a branch that was pruned.
    pub edges: Option<Arc<[Edge]>>,
    /// A node for each of the first few edges, in their order.
    pub children: Vec<Node>,
    /// The memory of this node and of everything below it.
    pub bytes: usize,
    /// The predicted chance that the side to move has a mate.
    pub mate_chance: f32,
    /// The visits at which df-pn is due to look at it again. `u32::MAX` means never.
    pub next_mate_search_at: u32,
}

/// A node's place in its parent's list, which is at least two thirds full.
pub(crate) const NODE_BYTES: usize = size_of::<Node>() * 3 / 2 + BLOCK_OVERHEAD_BYTES;
const _: () = assert!(size_of::<Node>() <= 96);

impl Node {
    pub(crate) fn new(mv: Move, prior: f32) -> Self {
        Self {
            mv,
            prior,
            visits: 0,
            move_value: 0.5,
            leaf_visits: 0,
            leaf_move_value: 0.5,
            pending: 0,
            is_claimed: false,
            has_repetition: false,
            proof: None,
            edges: None,
            children: Vec::new(),
            bytes: 0,
            mate_chance: 0.0,
            next_mate_search_at: FIRST_MATE_SEARCH_VISITS,
        }
    }

    /// `None` until the node has been visited.
    pub(crate) fn visited_move_value(&self) -> Option<f32> {
        (self.visits > 0).then_some(self.move_value)
    }

    /// The chance of winning for the side to move; even, until the node has been visited.
    pub(crate) fn position_value(&self) -> f32 {
        1.0 - self.visited_move_value().unwrap_or(0.5)
    }

    /// What the move is very likely worth at least.
    pub(crate) fn move_value_lower_bound(&self) -> f32 {
        match self.visited_move_value() {
            Some(value) => value - PLAYOUT_ERROR / (self.visits as f32).sqrt(),
            None => f32::MIN,
        }
    }

    /// Whether `mv` is proved to win for the side that played it.
    pub(crate) fn is_winning_move(&self) -> bool {
        matches!(self.proof, Some(Proof::ToMoveLoses { .. }))
    }

    /// Whether it has had enough visits for df-pn to look at it again.
    pub(crate) fn is_due_for_mate_search(&self) -> bool {
        self.edges.is_some() && self.visits >= self.next_mate_search_at.into()
    }

    /// Counts a playout that ended at this node.
    pub(crate) fn add_leaf_visit(&mut self, position_value: f32) {
        self.leaf_visits = self.leaf_visits.saturating_add(1);
        self.leaf_move_value +=
            (1.0 - position_value - self.leaf_move_value) / self.leaf_visits as f32;
    }

    /// Works out `move_value` from the node's leaf visits and its children.
    ///
    /// A plain mean of the visits would count every bad move that was tried, though nobody would
    /// play it. So a child's visits count less the further it is behind the leading child. And the
    /// first few children are a poor sample of the moves, so the node's own evaluation counts more.
    pub(crate) fn update_value(&mut self, averaging: Averaging) {
        if self.proof.is_some() {
            self.move_value = f32::from(self.is_winning_move());
            return;
        }
        let visited = || self.children.iter().filter(|child| child.visits > 0);
        let leader = visited()
            .filter(|child| child.proof.is_none())
            .max_by(|a, b| a.move_value_lower_bound().total_cmp(&b.move_value_lower_bound()));
        let leading_value = leader.map_or(0.0, |child| child.move_value);
        let mut total_weight = match self.leaf_visits {
            0 => 0.0,
            visits => averaging.evaluation_weight + (visits - 1) as f32,
        };
        let mut weighted_sum = total_weight * self.leaf_move_value;
        for child in visited() {
            // What was believed about a proved move is void. It counts once, at its true value.
            let visits = if child.proof.is_some() { 1.0 } else { child.visits as f32 };
            let behind = (leading_value - child.move_value).max(0.0);
            let weight = visits * (-averaging.discount * behind).exp();
            total_weight += weight;
            weighted_sum += weight * (1.0 - child.move_value);
        }
        if total_weight > 0.0 {
            self.move_value = (weighted_sum / total_weight).clamp(0.0, 1.0);
        }
    }

    /// The likeliest move that has no child yet.
    pub(crate) fn next_edge(&self) -> Option<Edge> {
        self.edges.as_ref()?.get(self.children.len()).copied()
    }

    pub(crate) fn add_child(&mut self, edge: Edge) {
        // Most nodes have one or two children, so the list grows by half and not by doubling.
        if self.children.len() == self.children.capacity() {
            self.children.reserve_exact(self.children.len().div_ceil(2).max(1));
        }
        self.children.push(Self::new(edge.mv(), edge.prior()));
    }

    pub(crate) fn index_of(&self, mv: Move) -> Option<usize> {
        self.children.iter().position(|child| child.mv == mv)
    }

    /// What its children prove: the fastest win, or the slowest loss once every move loses.
    pub(crate) fn proof_from_children(&self) -> Option<Proof> {
        let best = self.children.iter().rev().max_by_key(|child| child.rank())?;
        match best.proof? {
            Proof::ToMoveLoses { plies } => {
                Some(Proof::ToMoveWins { first: best.mv, plies: plies + 1 })
            }
            Proof::ToMoveWins { .. } if self.next_edge().is_some() => None,
            Proof::ToMoveWins { plies, .. } => Some(Proof::ToMoveLoses { plies: plies + 1 }),
        }
    }

    /// How good a choice `mv` is.
    pub(crate) fn rank(&self) -> Rank {
        match self.proof {
            Some(Proof::ToMoveLoses { plies }) => Rank::Wins { plies: std::cmp::Reverse(plies) },
            None => Rank::Unproved { visits: self.visits },
            Some(Proof::ToMoveWins { plies, .. }) => Rank::Loses { plies },
        }
    }

    /// The index of the child that the principal variation goes through.
    pub(crate) fn best_child(&self) -> Option<usize> {
        // `max_by_key` takes the last of equals, so reversing gives a tie to the likelier move.
        let (index, child) =
            self.children.iter().enumerate().rev().max_by_key(|(_, child)| child.rank())?;
        let is_known_best = match child.rank() {
            Rank::Wins { .. } => true,
            Rank::Unproved { visits } => visits > 0,
            // An untried move is better than one that is known to lose.
            Rank::Loses { .. } => self.next_edge().is_none(),
        };
        is_known_best.then_some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The position value of a node that was evaluated as even, once its moves have had one visit
    /// each with these move values.
    fn position_value(move_values: &[f32], averaging: Averaging) -> f32 {
        let mut node = Node { visits: 1, ..Node::new(Move::MOVE_NONE, 1.0) };
        node.add_leaf_visit(0.5);
        for &move_value in move_values {
            node.children.push(Node { visits: 1, move_value, ..Node::new(Move::MOVE_NONE, 0.1) });
        }
        node.update_value(averaging);
        node.position_value()
    }

    #[test]
    fn values_are_averaged_with_their_weights() {
        let is_near = |value: f32, expected: f32| (value - expected).abs() < 0.001;
        assert!(is_near(position_value(&[0.8, 0.2], Averaging::MEAN), 0.5));
        let without_bad_moves = Averaging { evaluation_weight: 2.0, discount: 100.0 };
        assert!(is_near(position_value(&[0.8, 0.2], without_bad_moves), 0.6));
    }
}
