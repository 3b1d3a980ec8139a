//! Keeping the tree within its memory.

use crate::node::{NODE_BYTES, Node, edge_bytes};
use crate::tree::Tree;

/// A subtree with this many visits takes long enough that the clock is read before it.
const LARGE: u64 = 2000;

impl Tree {
    /// Sheds the least visited branches until three quarters of `limit` are in use. A shed
    /// branch keeps its visits, value and proof, and grows again if it is chosen.
    pub(crate) fn prune(&mut self, limit: usize, cancelled: &impl Fn() -> bool) {
        let mut fewest = 2;
        while self.root.bytes > limit / 4 * 3 && fewest <= self.root.visits && !cancelled() {
            shed(&mut self.root, fewest, cancelled);
            fewest += fewest / 2;
        }
    }
}

fn shed(node: &mut Node, fewest: u64, cancelled: &impl Fn() -> bool) {
    for child in &mut node.children {
        if child.visits < fewest && child.pending == 0 {
            (child.edges, child.children, child.bytes) = (None, Vec::new(), NODE_BYTES);
            child.own_visits = u32::try_from(child.visits).unwrap_or(u32::MAX);
            child.own_value = child.value;
        } else if child.visits < LARGE || !cancelled() {
            shed(child, fewest, cancelled);
        }
    }
    let below: usize = node.children.iter().map(|child| child.bytes).sum();
    node.bytes = NODE_BYTES + node.edges.as_deref().map_or(0, edge_bytes) + below;
}

/// Frees a tree; a large one on another thread, so that no move's time goes to it.
pub(crate) fn discard(tree: Tree) {
    if tree.root.bytes > 32 << 20 {
        // If no thread can start, the closure is dropped here, and the tree with it.
        let _ = std::thread::Builder::new().spawn(move || drop(tree));
    }
}
