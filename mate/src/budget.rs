//! What a search may spend.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Limits on a search; the first one reached ends it. The default has none.
#[derive(Debug, Clone, Copy, Default)]
pub struct Budget<'a> {
    /// Positions expanded, over all threads.
    pub nodes: Option<u64>,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// Set from another thread to cancel.
    pub stop: Option<&'a AtomicBool>,
    /// How long [`Solver::solve`](crate::Solver::solve) may go on shortening a proved mate.
    pub shortening: Option<Duration>,
}

impl Budget<'_> {
    /// A limit on nodes alone, which makes a search on one thread repeatable.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Whether it was stopped, or its time is up.
    pub fn is_cancelled(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
            || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}
