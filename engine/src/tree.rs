//! The search tree: recording what playouts and proofs find.
//!
//! One lock guards the whole tree. Only work on the tree happens under that lock; moves, rules, mate
//! tests and the network all run outside.

use nn::Averaging;
use shogi::Move;

use crate::node::{Expansion, NODE_BYTES, Node, Proof, edge_bytes};
use crate::path::Step;

/// What a playout found at its leaf.
pub(crate) enum LeafResult {
    Evaluated(Expansion),
    /// A repetition or the move limit. These depend on the path and on where the root is, so the
    /// leaf stays a leaf and is judged again at each visit.
    EndedByPath {
        position_value: f32,
    },
    Proved(Proof),
}

/// A change to the counts of a node and of all its ancestors.
#[derive(Default, Clone, Copy)]
struct Backup {
    visits: i64,
    bytes: usize,
    has_repetition: bool,
}

impl Backup {
    fn apply_to(self, node: &mut Node, averaging: Averaging) {
        node.visits = node.visits.saturating_add_signed(self.visits);
        node.bytes += self.bytes;
        node.has_repetition |= self.has_repetition;
        node.update_value(averaging);
    }

    /// Applies it from the end of `path` up to `node`.
    fn apply_along(self, node: &mut Node, path: &[Step], averaging: Averaging) {
        if let [step, rest @ ..] = path {
            self.apply_along(&mut node.children[step.index()], rest, averaging);
        }
        self.apply_to(node, averaging);
    }
}

/// Stores a result in its leaf, and returns what that changes above. A proof is only given its
/// memory here: [`Tree::prove`] does the rest.
fn store_in_leaf(leaf: &mut Node, result: LeafResult) -> Backup {
    let bytes = if leaf.visits == 0 { NODE_BYTES } else { 0 };
    match result {
        LeafResult::Evaluated(Expansion { edges, position_value, mate_chance }) => {
            let bytes = bytes + edge_bytes(&edges);
            leaf.add_leaf_visit(position_value);
            leaf.edges = Some(edges);
            leaf.mate_chance = mate_chance;
            Backup { visits: 1, bytes, has_repetition: false }
        }
        LeafResult::EndedByPath { position_value } => {
            leaf.add_leaf_visit(position_value);
            Backup { visits: 1, bytes, has_repetition: true }
        }
        LeafResult::Proved(_) => Backup { bytes, ..Backup::default() },
    }
}

/// Ends a playout in one walk: its virtual loss is taken back on the way down from `node`, and its
/// result is backed up on the way back. If a node on the way has been proved meanwhile, the result
/// is dropped there and `None` is returned.
fn end_playout(
    node: &mut Node,
    path: &[Step],
    mut result: Option<LeafResult>,
    averaging: Averaging,
) -> Option<Backup> {
    node.pending -= 1;
    if node.proof.is_some() {
        result = None;
    }
    let backup = match path {
        [step, rest @ ..] => {
            end_playout(&mut node.children[step.index()], rest, result, averaging)?
        }
        [] => {
            node.is_claimed = false;
            store_in_leaf(node, result?)
        }
    };
    backup.apply_to(node, averaging);
    Some(backup)
}

pub(crate) struct Tree {
    /// Every legal move has a child, and `proof` is never set: see [`Tree::is_decided`].
    pub root: Node,
    /// For each child of the root, whether this search may consider it.
    pub allowed: Vec<bool>,
    /// See [`Node::update_value`].
    averaging: Averaging,
}

impl Tree {
    /// A tree under `root`, which must have its edges.
    pub(crate) fn new(mut root: Node, averaging: Averaging) -> Self {
        while let Some(edge) = root.next_edge() {
            root.add_child(edge);
        }
        let proof = root.proof.take();
        let mut tree = Self { allowed: vec![true; root.children.len()], root, averaging };
        if let Some(proof) = proof {
            tree.prove(&[], proof);
        }
        tree
    }

    /// Limits the search to these moves at the root, unless none of them is legal.
    pub(crate) fn allow_only(&mut self, moves: &[Move]) {
        let allowed: Vec<bool> =
            self.root.children.iter().map(|child| moves.contains(&child.mv)).collect();
        if allowed.contains(&true) {
            self.allowed = allowed;
        }
    }

    /// The allowed children of the root, with their indices.
    pub(crate) fn root_moves(&self) -> impl Iterator<Item = (usize, &Node)> + Clone {
        self.root.children.iter().enumerate().filter(|&(index, _)| self.allowed[index])
    }

    /// The allowed child of the root with the highest [`Node::rank`], and its index.
    pub(crate) fn top_root_move(&self) -> Option<(usize, &Node)> {
        self.root_moves().max_by_key(|(_, child)| child.rank())
    }

    /// Whether the best `lines` moves are all settled by proof.
    pub(crate) fn is_decided(&self, lines: usize) -> bool {
        let wins = self.root_moves().filter(|(_, child)| child.is_winning_move()).count();
        wins >= lines || self.root_moves().all(|(_, child)| child.proof.is_some())
    }

    /// The nodes along `path` below the root, for as long as they exist and are unproved.
    pub(crate) fn open_nodes<'a>(&'a self, path: &'a [Step]) -> impl Iterator<Item = &'a Node> {
        path.iter().scan(&self.root, |node, step| {
            *node = node.children.get(step.index())?;
            (node.mv == step.mv && node.proof.is_none()).then_some(*node)
        })
    }

    /// Whether the node still exists, and neither it nor an ancestor is proved.
    pub(crate) fn is_open(&self, path: &[Step]) -> bool {
        self.open_nodes(path).count() == path.len()
    }

    pub(crate) fn node_mut(&mut self, path: &[Step]) -> &mut Node {
        path.iter().fold(&mut self.root, |node, step| &mut node.children[step.index()])
    }

    /// Takes back the virtual loss that selecting `path` added.
    pub(crate) fn remove_virtual_loss(&mut self, path: &[Step]) {
        let mut node = &mut self.root;
        node.pending -= 1;
        for step in path {
            node = &mut node.children[step.index()];
            node.pending -= 1;
        }
    }

    /// Ends a playout that claimed its leaf.
    pub(crate) fn record(&mut self, path: &[Step], result: LeafResult) {
        let proof = if let LeafResult::Proved(proof) = result { Some(proof) } else { None };
        let is_recorded = end_playout(&mut self.root, path, Some(result), self.averaging).is_some();
        if is_recorded && let Some(proof) = proof {
            self.prove(path, proof);
        }
    }

    fn back_up(&mut self, path: &[Step], backup: Backup) {
        backup.apply_along(&mut self.root, path, self.averaging);
    }

    /// Adds `amount` to the position value of one of an open node's leaf visits.
    pub(crate) fn add_to_position_value(&mut self, path: &[Step], amount: f32) {
        let node = self.node_mut(path);
        node.leaf_move_value -= amount / node.leaf_visits.max(1) as f32;
        self.back_up(path, Backup::default());
    }

    /// Marks an open node as proved, and with it each ancestor whose result follows.
    pub(crate) fn prove(&mut self, mut path: &[Step], proof: Proof) {
        if path.is_empty() {
            return self.prove_root(proof);
        }
        self.node_mut(path).proof = Some(proof);
        while let [parent @ .., _] = path
            && !parent.is_empty()
            && let Some(proof) = self.node_mut(parent).proof_from_children()
        {
            self.node_mut(parent).proof = Some(proof);
            path = parent;
        }
        // The highest proved move keeps its visits, but above it they now count as one.
        let visits = self.node_mut(path).visits;
        self.back_up(path, Backup { visits: 1 - visits as i64, ..Backup::default() });
        self.node_mut(path).visits = visits.max(1);
    }

    /// A win at the root is kept as the loss that its first move leads to.
    fn prove_root(&mut self, proof: Proof) {
        let Proof::ToMoveWins { first, plies } = proof else { return };
        let Some(index) = self.root.index_of(first) else { return };
        match &mut self.root.children[index].proof {
            Some(Proof::ToMoveLoses { plies: known }) => *known = (plies - 1).min(*known),
            Some(Proof::ToMoveWins { .. }) => {}
            None => self.prove(&[Step::new(index, first)], Proof::ToMoveLoses { plies: plies - 1 }),
        }
    }

    /// Detaches the node that `moves` lead to, as the next search's root.
    pub(crate) fn take_subtree(&mut self, moves: &[Move]) -> Option<Node> {
        let mut node = &mut self.root;
        for &mv in moves {
            let index = node.index_of(mv)?;
            node = &mut node.children[index];
        }
        let mut subtree = std::mem::replace(node, Node::new(Move::MOVE_NONE, 0.0));
        self.root.bytes = self.root.bytes.saturating_sub(subtree.bytes);
        if !moves.is_empty() {
            forget_repetitions(&mut subtree, self.averaging);
        }
        Some(subtree)
    }
}

/// Takes back every visit that was scored as a repetition: the position that it repeated may be
/// history now, against which a better hand is no win. Returns how many there were.
fn forget_repetitions(node: &mut Node, averaging: Averaging) -> u64 {
    if !std::mem::take(&mut node.has_repetition) || node.proof.is_some() {
        return 0;
    }
    let forgotten = if node.edges.is_none() {
        node.leaf_visits = 0;
        node.visits
    } else {
        node.children.iter_mut().map(|child| forget_repetitions(child, averaging)).sum()
    };
    node.visits = node.visits.saturating_sub(forgotten);
    node.update_value(averaging);
    forgotten
}
