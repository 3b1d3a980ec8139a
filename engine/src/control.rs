//! What ends one search: its limits, and the signals that arrive while it runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use shogi::Move;

use crate::time::{Allowance, Clock};

/// The first limit reached ends the search. The default has none.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Limits {
    /// New playouts.
    pub nodes: Option<u64>,
    /// The length of the principal variation, or a thousand times 2 to that power in playouts.
    pub depth: Option<u32>,
    /// If not empty, the only moves considered at the root.
    pub moves: Vec<Move>,
    /// A seed for noise on the root's priors, as self-play wants.
    pub(crate) noise_seed: Option<u64>,
}

impl Limits {
    /// A limit on playouts alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }
}

/// A clock as it stood when it was started.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RunningClock {
    pub since: Instant,
    pub clock: Clock,
}

/// Steers a search from another thread.
#[derive(Debug, Default)]
pub struct Control {
    stop: AtomicBool,
    clock: Mutex<Option<RunningClock>>,
}

impl Control {
    /// Not stopped, and with no clock running.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for the answer now.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// The flag that [`Control::stop`] sets.
    pub fn stop_flag(&self) -> &AtomicBool {
        &self.stop
    }

    /// Starts the clock now: before a search, or during one that was pondering.
    pub fn start_clock(&self, clock: Clock) {
        *self.clock.lock() = Some(RunningClock { since: Instant::now(), clock });
    }

    /// The moment by which a search at this move must be over, if the clock is running.
    pub fn deadline(&self, move_number: u32) -> Option<Instant> {
        let RunningClock { since, clock } = self.running_clock()?;
        since.checked_add(clock.allowance(move_number).most)
    }

    /// The moment at which all the time on the clock, less its overhead, is gone.
    pub fn last_moment(&self) -> Option<Instant> {
        let RunningClock { since, clock } = self.running_clock()?;
        since.checked_add(clock.all_usable_time())
    }

    /// Once a search is over, the time that is left for [`Clock::afterwards`]; `None` with no clock.
    pub fn spare_time(&self, move_number: u32) -> Option<Duration> {
        let RunningClock { since, clock } = self.running_clock()?;
        let Allowance { most, afterwards, .. } = clock.allowance(move_number);
        Some(afterwards.min((most + afterwards).saturating_sub(since.elapsed())))
    }

    /// Whether a search at this move would end at once.
    pub fn is_over(&self, move_number: u32) -> bool {
        self.is_stopped() || self.deadline(move_number).is_some_and(|end| Instant::now() >= end)
    }

    /// Whether [`Control::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub(crate) fn running_clock(&self) -> Option<RunningClock> {
        *self.clock.lock()
    }
}
