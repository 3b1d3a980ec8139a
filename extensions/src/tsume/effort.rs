//! The limits on the work for one problem.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mate::Budget;

/// The share of a task's time that may go into shortening a mate that is already proved.
const SHORTENING_SHARE: f32 = 0.8;

/// What one problem may take.
#[derive(Debug, Clone, Copy)]
pub struct Effort<'a> {
    /// The time for all of the tasks together.
    pub time: Duration,
    /// Positions that the solver may expand for each of its tasks.
    pub nodes: Option<u64>,
    /// Once this is set, the work ends as if the time were up.
    pub stop: Option<&'a AtomicBool>,
}

impl<'a> Effort<'a> {
    /// The budget of a task that starts now and gets `share` of the time.
    pub(super) fn budget(self, share: f32) -> Budget<'a> {
        let time = self.time.mul_f32(share);
        Budget {
            nodes: self.nodes,
            deadline: Instant::now().checked_add(time),
            stop: self.stop,
            shortening: Some(time.mul_f32(SHORTENING_SHARE)),
        }
    }
}
