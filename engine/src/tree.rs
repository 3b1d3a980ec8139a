//! The search tree: recording what playouts and proofs find.
//!
//! One lock guards the whole tree. Only walking it happens under that lock, about a microsecond a
//! playout; moves, rules, mate tests and the network all run outside. Nodes are named by their
//! [`Path`], so nothing holds a reference into the tree between two walks.

use shogi::Move;
use smallvec::SmallVec;

use crate::node::{Expansion, NODE_BYTES, Node, Proof, edge_bytes};

/// From the root: each child's index, and its move.
pub(crate) type Path = SmallVec<[(u16, Move); 32]>;

/// What a playout found at its leaf. Values are the side to move's.
pub(crate) enum Finding {
    Evaluated(Expansion),
    /// A repetition or the move limit. These depend on the path and on where the root is, so the
    /// leaf stays a leaf and is judged again at each visit.
    Ended(f32),
    Proved(Proof),
}

/// A change to the counts of a node and all of its ancestors.
#[derive(Default, Clone, Copy)]
struct Change {
    visits: i64,
    bytes: usize,
    repeats: bool,
}

impl Change {
    /// Applies it from the end of `path` up to `node`, each of whose values is worked out again.
    fn apply(self, node: &mut Node, path: &[(u16, Move)], discount: f32) {
        if let [(index, _), rest @ ..] = path {
            self.apply(&mut node.children[usize::from(*index)], rest, discount);
        }
        node.visits = node.visits.saturating_add_signed(self.visits);
        node.bytes += self.bytes;
        node.repeats |= self.repeats;
        node.revalue(discount);
    }
}

pub(crate) struct Tree {
    /// Every legal move has a child, and `proof` is never set: see [`Tree::is_decided`].
    pub root: Node,
    /// By child of the root: whether this search may consider it.
    pub allowed: Vec<bool>,
    /// See [`Node::revalue`].
    discount: f32,
}

impl Tree {
    pub(crate) fn new(mut root: Node, discount: f32) -> Self {
        while let Some(edge) = root.next_edge() {
            root.add_child(edge);
        }
        let proof = root.proof.take();
        let mut tree = Self { allowed: vec![true; root.children.len()], root, discount };
        if let Some(proof) = proof {
            tree.prove(&[], proof);
        }
        tree
    }

    pub(crate) fn candidates(&self) -> impl Iterator<Item = (usize, &Node)> + Clone {
        self.root.children.iter().enumerate().filter(|&(index, _)| self.allowed[index])
    }

    /// Whether the best `lines` moves are all settled by proof.
    pub(crate) fn is_decided(&self, lines: usize) -> bool {
        let wins =
            self.candidates().filter(|(_, child)| matches!(child.proof, Some(Proof::Loss { .. })));
        wins.count() >= lines || self.candidates().all(|(_, child)| child.proof.is_some())
    }

    /// The nodes along `path` below the root, for as long as they exist and are unproved.
    pub(crate) fn open_nodes<'a>(
        &'a self,
        path: &'a [(u16, Move)],
    ) -> impl Iterator<Item = &'a Node> {
        path.iter().scan(&self.root, |node, &(index, mv)| {
            *node = node
                .children
                .get(usize::from(index))
                .filter(|child| child.mv == mv && child.proof.is_none())?;
            Some(*node)
        })
    }

    pub(crate) fn is_open(&self, path: &[(u16, Move)]) -> bool {
        self.open_nodes(path).count() == path.len()
    }

    pub(crate) fn node_mut(&mut self, path: &[(u16, Move)]) -> &mut Node {
        path.iter().fold(&mut self.root, |node, &(index, _)| &mut node.children[usize::from(index)])
    }

    /// Ends a playout's virtual loss.
    pub(crate) fn release(&mut self, path: &[(u16, Move)]) {
        let mut node = &mut self.root;
        node.pending -= 1;
        for &(index, _) in path {
            node = &mut node.children[usize::from(index)];
            node.pending -= 1;
        }
    }

    /// Ends a playout that claimed its leaf. Returns false if a proof made it pointless meanwhile.
    pub(crate) fn record(&mut self, path: &[(u16, Move)], finding: Finding) -> bool {
        self.release(path);
        self.node_mut(path).claimed = false;
        if !self.is_open(path) {
            return false;
        }
        let leaf = self.node_mut(path);
        let mut change = Change {
            visits: 1,
            bytes: if leaf.visits == 0 { NODE_BYTES } else { 0 },
            ..Change::default()
        };
        match finding {
            Finding::Evaluated(Expansion { edges, value, mate }) => {
                change.bytes += edge_bytes(&edges);
                leaf.add_own(1.0 - value);
                (leaf.edges, leaf.mate) = (Some(edges), mate);
            }
            Finding::Ended(value) => {
                leaf.add_own(1.0 - value);
                change.repeats = true;
            }
            Finding::Proved(proof) => {
                self.change(path, Change { visits: 0, ..change });
                self.prove(path, proof);
                return true;
            }
        }
        self.change(path, change);
        true
    }

    fn change(&mut self, path: &[(u16, Move)], change: Change) {
        change.apply(&mut self.root, path, self.discount);
    }

    /// Moves the value of one of an open node's visits, for its side to move.
    pub(crate) fn shift(&mut self, path: &[(u16, Move)], amount: f32) {
        let node = self.node_mut(path);
        node.own_value -= amount / node.own_visits.max(1) as f32;
        self.change(path, Change::default());
    }

    /// Marks an open node as proved, and with it each ancestor that follows.
    pub(crate) fn prove(&mut self, mut path: &[(u16, Move)], mut proof: Proof) {
        if path.is_empty() {
            return self.prove_root(proof);
        }
        while let [parent @ .., _] = path {
            self.node_mut(path).proof = Some(proof);
            match self.node_mut(parent).proof_from_children().filter(|_| !parent.is_empty()) {
                Some(above) => (path, proof) = (parent, above),
                None => break,
            }
        }
        // The move keeps its visits, but above it they now count as one.
        let visits = self.node_mut(path).visits;
        self.change(path, Change { visits: 1 - visits as i64, ..Change::default() });
        self.node_mut(path).visits = visits.max(1);
    }

    /// A win at the root is kept as the loss that its first move leads to.
    fn prove_root(&mut self, proof: Proof) {
        let Proof::Win { first, plies } = proof else { return };
        let Some(index) = self.root.children.iter().position(|child| child.mv == first) else {
            return;
        };
        match &mut self.root.children[index].proof {
            Some(Proof::Loss { plies: known }) => *known = (plies - 1).min(*known),
            Some(Proof::Win { .. }) => {}
            None => self.prove(&[(index as u16, first)], Proof::Loss { plies: plies - 1 }),
        }
    }

    /// Detaches the node that `moves` lead to, as the next search's root.
    pub(crate) fn take(&mut self, moves: &[Move]) -> Option<Node> {
        let find = |node: &'_ Node, mv| node.children.iter().position(|child| child.mv == mv);
        let node = moves.iter().try_fold(&mut self.root, |node, &mv| {
            find(node, mv).map(|index| &mut node.children[index])
        })?;
        let mut node = std::mem::replace(node, Node::new(Move::MOVE_NONE, 0.0));
        if !moves.is_empty() {
            forget_repetitions(&mut node, self.discount);
        }
        Some(node)
    }
}

/// Takes back every visit that was scored as a repetition: the position that it repeated may be
/// history now, against which a better hand is no win. Returns how many there were.
fn forget_repetitions(node: &mut Node, discount: f32) -> u64 {
    if !std::mem::take(&mut node.repeats) || node.proof.is_some() {
        return 0;
    }
    let forgotten = if node.edges.is_none() {
        node.own_visits = 0;
        node.visits
    } else {
        node.children.iter_mut().map(|child| forget_repetitions(child, discount)).sum()
    };
    node.visits = node.visits.saturating_sub(forgotten);
    node.revalue(discount);
    forgotten
}
