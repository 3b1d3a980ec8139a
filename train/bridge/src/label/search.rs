//! A short search that stops at each leaf, so that its caller can batch the leaves of many games.
//! The engine's search fills its batches from one tree, which a few dozen playouts cannot do.

use nn::{Evaluation, Query, SearchConstants};
use shogi::{Move, Position};

struct Node {
    mv: Move,
    prior: f32,
    visits: u32,
    /// The sum of the win rates, for the side that played `mv`.
    wins: f32,
    children: Vec<Node>,
}

impl Node {
    fn new(mv: Move, prior: f32) -> Self {
        Self { mv, prior, visits: 0, wins: 0.0, children: Vec::new() }
    }

    /// For the side to move.
    fn win_rate(&self) -> f32 {
        1.0 - self.wins / self.visits as f32
    }

    fn most_promising_child(&self, exploration: f32) -> Option<usize> {
        let bonus = exploration * (self.visits as f32).sqrt();
        let promise = |child: &Self| {
            let value = if child.visits == 0 { self.win_rate() } else { 1.0 - child.win_rate() };
            value + bonus * child.prior / (1 + child.visits) as f32
        };
        let children = self.children.iter().map(promise).enumerate();
        children.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
    }
}

pub(super) struct Search {
    root: Node,
    exploration: f32,
    /// The children that lead to the leaf that was asked about, and that leaf's moves.
    path: Vec<usize>,
    leaf_moves: Vec<Move>,
    /// The teacher's own policy at the root.
    policy: Vec<f32>,
}

impl Search {
    pub(super) fn new() -> Self {
        Self {
            root: Node::new(Move::MOVE_NONE, 1.0),
            exploration: 0.0,
            path: Vec::new(),
            leaf_moves: Vec::new(),
            policy: Vec::new(),
        }
    }

    /// The next leaf below `position`, which is left as it was.
    pub(super) fn next_query(&mut self, position: &mut Position) -> Query {
        let mut node = &self.root;
        self.path.clear();
        while let Some(index) = node.most_promising_child(self.exploration) {
            node = &node.children[index];
            position.play(node.mv);
            self.path.push(index);
        }
        self.leaf_moves = position.legal_moves().to_vec();
        let query = Query::new(position, &self.leaf_moves);
        for _ in &self.path {
            position.undo();
        }
        query
    }

    pub(super) fn hear(&mut self, answer: &Evaluation, constants: &SearchConstants) {
        if self.root.visits == 0 {
            (self.policy, self.exploration) = (answer.priors(1.0), constants.inner.init);
        }
        let value = if self.leaf_moves.is_empty() { 0.0 } else { answer.value };
        let mut wins = if self.path.len().is_multiple_of(2) { 1.0 - value } else { value };
        let mut node = &mut self.root;
        for &index in &self.path {
            (node.visits, node.wins, wins) = (node.visits + 1, node.wins + wins, 1.0 - wins);
            node = &mut node.children[index];
        }
        (node.visits, node.wins) = (node.visits + 1, node.wins + wins);
        let priors = self.leaf_moves.iter().zip(answer.priors(constants.temperature));
        node.children = priors.map(|(&mv, prior)| Node::new(mv, prior)).collect();
    }

    pub(super) fn playouts(&self) -> u64 {
        self.root.visits.into()
    }

    /// For the side to move.
    pub(super) fn win_rate(&self) -> f32 {
        self.root.win_rate()
    }

    /// Each move's share of the visits. The policy counts as one visit, which orders the others.
    pub(super) fn shares(&self) -> Vec<(Move, f32)> {
        let share = |(child, policy): (&Node, &f32)| {
            (child.mv, (child.visits as f32 + policy) / self.root.visits as f32)
        };
        self.root.children.iter().zip(&self.policy).map(share).collect()
    }
}
