//! Deciding, between batches, whether the search is over.

use std::time::{Duration, Instant};

use mate::Budget;

use crate::report::principal_variation;
use crate::time::Allowance;
use crate::worker::State;
use crate::{Control, Limits, Settings};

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
        let tree = &state.tree;
        let deep_enough = |depth: u32| {
            // A line that ends in a draw may never get longer.
            if state.playouts.checked_shr(depth).is_some_and(|share| share > 1000) {
                return true;
            }
            let best = tree.candidates().max_by_key(|(_, child)| child.standing());
            best.is_some_and(|(_, child)| {
                child.visits > 0 && principal_variation(child).len() >= depth as usize
            })
        };
        self.control.is_stopped()
            || state.error.is_some()
            || tree.is_decided(self.settings.multi_pv)
            || (self.limits.nodes.is_some_and(|nodes| state.playouts >= nodes)
                && tree.root.pending == 0)
            || self.limits.depth.is_some_and(deep_enough)
            || self.control.clock().is_some_and(|(since, clock)| {
                let forced = clock.move_time.is_none()
                    && tree.root.children.len() == 1
                    && state.playouts > 0;
                forced
                    || self.time_is_up(
                        state,
                        since.elapsed() + next_batch,
                        clock.allowance(self.move_number),
                    )
            })
    }

    fn time_is_up(&self, state: &State, spent: Duration, allowance: Allowance) -> bool {
        if spent < allowance.least || spent >= allowance.most {
            return spent >= allowance.most;
        }
        let open = state.tree.candidates().filter(|(_, child)| child.proof.is_none());
        let Some((index, leader)) = open.clone().max_by_key(|(_, child)| child.visits) else {
            return true;
        };
        let others = open.filter(|&(other, _)| other != index);
        let Some((_, second)) = others.max_by_key(|(_, child)| child.visits) else { return true };
        let in_doubt = leader.visits * 2 < second.visits * 3 || leader.mean() < second.mean();
        let left = if in_doubt { allowance.most } else { allowance.usual }.saturating_sub(spent);
        let rate = state.playouts as f64 / self.started.elapsed().as_secs_f64();
        (leader.visits - second.visits) as f64 >= rate * left.as_secs_f64()
    }
}
