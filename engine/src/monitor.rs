//! Deciding, between batches, whether the search is over.

use std::time::{Duration, Instant};

use mate::Budget;

use crate::control::{Control, Limits};
use crate::lines::{principal_variation, ranked_root_moves};
use crate::settings::Settings;
use crate::shared::State;
use crate::tree::Tree;

pub(crate) struct Monitor<'a> {
    pub control: &'a Control,
    pub limits: &'a Limits,
    pub settings: &'a Settings,
    pub move_number: u32,
    pub started: Instant,
}

impl Monitor<'_> {
    /// So many df-pn nodes, within the move's time.
    pub(crate) fn budget(&self, nodes: u64) -> Budget<'_> {
        Budget {
            deadline: self.control.deadline(self.move_number),
            stop: Some(self.control.stop_flag()),
            ..Budget::nodes(nodes)
        }
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.control.is_over(self.move_number)
    }

    /// `next_batch` is how long one more batch would take.
    pub(crate) fn is_done(&self, state: &State, next_batch: Duration) -> bool {
        let has_all_playouts = |nodes| state.playouts >= nodes && state.tree.root.pending == 0;
        self.control.is_stopped()
            || state.error.is_some()
            || state.tree.is_decided(self.settings.multi_pv)
            || self.limits.nodes.is_some_and(has_all_playouts)
            || self.limits.depth.is_some_and(|depth| has_reached_depth(state, depth))
            || self.clock_says_stop(state, next_batch)
    }

    fn clock_says_stop(&self, state: &State, next_batch: Duration) -> bool {
        let Some(running) = self.control.running_clock() else { return false };
        let is_only_move = state.tree.root.children.len() == 1;
        if is_only_move && running.clock.move_time.is_none() && state.playouts > 0 {
            return true;
        }
        let spent = running.since.elapsed() + next_batch;
        let allowance = running.clock.allowance(self.move_number);
        spent >= allowance.most
            || (spent >= allowance.least && spent >= allowance.for_doubt(doubt(&state.tree)))
    }
}

/// How open the choice of move is, from 0 to 1: the share of the visits that went to other
/// unproved moves than the best. It is 1 while the best move is not yet the most visited.
fn doubt(tree: &Tree) -> f32 {
    let ranked = ranked_root_moves(tree);
    let unproved = || ranked.iter().filter(|child| child.proof.is_none());
    let Some(best) = unproved().next() else { return 0.0 };
    if best.visits == 0 || unproved().any(|child| child.visits > best.visits) {
        return 1.0;
    }
    1.0 - best.visits as f32 / unproved().map(|child| child.visits).sum::<u64>() as f32
}

/// See [`Limits::depth`].
fn has_reached_depth(state: &State, depth: u32) -> bool {
    // A line that ends in a draw may never get longer, so enough playouts count as the depth too.
    if state.playouts.checked_shr(depth).is_some_and(|share| share > 1000) {
        return true;
    }
    state.tree.top_root_move().is_some_and(|(_, child)| {
        child.visits > 0 && principal_variation(child).len() >= depth as usize
    })
}
