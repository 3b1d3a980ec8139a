//! Choosing the next leaf by PUCT.

use nn::Exploration;

use crate::node::Node;
use crate::path::{Path, Step};
use crate::settings::Settings;
use crate::tree::Tree;

/// With several lines wanted, the best one gets at most this many times the visits of another.
const MAX_MULTI_PV_VISIT_RATIO: u64 = 4;

pub(crate) enum Selection {
    /// A leaf, now claimed. End the playout with [`Tree::record`].
    Leaf(Path),
    /// A leaf that another playout has claimed. Its virtual loss steers later playouts elsewhere
    /// until [`Tree::remove_virtual_loss`].
    Collision(Path),
}

/// The index of the unproved child to visit, which is created if it is new. `virtual_loss` is the
/// share of a loss that each pending playout counts as.
fn select_child(
    node: &mut Node,
    constants: &Exploration,
    virtual_loss: f32,
    is_allowed: impl Fn(usize) -> bool,
) -> Option<usize> {
    let playouts = (node.visits + u64::from(node.pending)) as f32;
    let prior_weight = (constants.init + ((playouts + constants.base + 1.0) / constants.base).ln())
        * playouts.max(1.0).sqrt();
    let visited_prior: f32 =
        node.children.iter().filter(|child| child.visits > 0).map(|child| child.prior).sum();
    let unvisited_value =
        (node.position_value() - constants.first_play_reduction * visited_prior.sqrt()).max(0.0);

    let mut best = None;
    let mut best_score = f32::MIN;
    for (index, child) in node.children.iter().enumerate() {
        let visits = child.visits as f32;
        let pending = child.pending as f32;
        let value = child.visited_move_value().unwrap_or(unvisited_value)
            * (1.0 - virtual_loss * pending / (visits + pending).max(1.0));
        let score = value + prior_weight * child.prior / (1.0 + visits + pending);
        if score > best_score && child.proof.is_none() && is_allowed(index) {
            best = Some(index);
            best_score = score;
        }
    }
    // The moves without a child differ only in their priors, so the likeliest stands for them all.
    if let Some(edge) = node.next_edge()
        && unvisited_value + prior_weight * edge.prior() > best_score
    {
        best = Some(node.children.len());
        node.add_child(edge);
    }
    best
}

/// One of the root's best `lines` moves that has had too few visits for a line of its own.
fn undervisited_line(tree: &Tree, lines: usize) -> Option<usize> {
    if lines <= 1 {
        return None;
    }
    let mut unproved: Vec<(usize, &Node)> =
        tree.root_moves().filter(|(_, child)| child.proof.is_none()).collect();
    let most_visits = unproved.iter().map(|(_, child)| child.visits).max()?;
    unproved.sort_by(|(_, a), (_, b)| {
        b.move_value_lower_bound().total_cmp(&a.move_value_lower_bound())
    });
    let has_too_few = |child: &Node| {
        (child.visits + u64::from(child.pending)) * MAX_MULTI_PV_VISIT_RATIO < most_visits
    };
    unproved.into_iter().take(lines).find(|(_, child)| has_too_few(child)).map(|(index, _)| index)
}

/// Walks down to a leaf, adding a virtual loss. `None` if every move at the root is proved.
pub(crate) fn select_leaf(
    tree: &mut Tree,
    settings: &Settings,
    virtual_loss: f32,
) -> Option<Selection> {
    let mut index = undervisited_line(tree, settings.multi_pv).or_else(|| {
        let is_allowed = |index: usize| tree.allowed[index];
        select_child(&mut tree.root, &settings.search.root, virtual_loss, is_allowed)
    })?;
    let mut node = &mut tree.root;
    let mut path = Path::new();
    node.pending += 1;
    loop {
        node = &mut node.children[index];
        path.push(Step::new(index, node.mv));
        if node.edges.is_none() {
            break;
        }
        index = select_child(node, &settings.search.inner, virtual_loss, |_| true)
            .expect("an unproved node has an unproved move");
        node.pending += 1;
    }
    node.pending += 1;
    if node.is_claimed {
        return Some(Selection::Collision(path));
    }
    node.is_claimed = true;
    Some(Selection::Leaf(path))
}
