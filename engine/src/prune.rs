//! Keeping the tree within its memory, and freeing memory without a pause.

use crate::node::{NODE_BYTES, Node, edge_bytes};
use crate::tree::Tree;

/// Pruning a subtree with this many visits takes long enough that the clock is read before it.
const SLOW_SUBTREE_VISITS: u64 = 2000;
/// Freeing more than this would take a noticeable part of a move's time.
const SLOW_TO_FREE_BYTES: usize = 32 << 20;

/// Cuts off the least visited branches until three quarters of `max_bytes` are in use. A branch
/// that was cut keeps its visits, value and proof, and grows again if it is selected.
pub(crate) fn prune(tree: &mut Tree, max_bytes: usize, is_cancelled: &impl Fn() -> bool) {
    let mut min_visits = 2;
    while tree.root.bytes > max_bytes / 4 * 3 && min_visits <= tree.root.visits && !is_cancelled() {
        cut_branches(&mut tree.root, min_visits, is_cancelled);
        min_visits += min_visits / 2;
    }
}

/// Makes a leaf of every node below `node` that has fewer than `min_visits`.
fn cut_branches(node: &mut Node, min_visits: u64, is_cancelled: &impl Fn() -> bool) {
    for child in &mut node.children {
        if child.visits < min_visits && child.pending == 0 {
            child.edges = None;
            child.children = Vec::new();
            child.bytes = NODE_BYTES;
            child.leaf_visits = u32::try_from(child.visits).unwrap_or(u32::MAX);
            child.leaf_move_value = child.move_value;
        } else if child.visits < SLOW_SUBTREE_VISITS || !is_cancelled() {
            cut_branches(child, min_visits, is_cancelled);
        }
    }
    let below: usize = node.children.iter().map(|child| child.bytes).sum();
    node.bytes = NODE_BYTES + node.edges.as_deref().map_or(0, edge_bytes) + below;
}

/// Frees something that holds so many `bytes`. If they are many, another thread does it.
pub(crate) fn discard(garbage: impl Send + 'static, bytes: usize) {
    if bytes > SLOW_TO_FREE_BYTES {
        // If no thread can start, the closure is dropped here, and the garbage with it.
        let _ = std::thread::Builder::new().spawn(move || drop(garbage));
    }
}
