//! The terms on which an analyst works.

use std::ops::Range;

use engine::{Control, Report};
use shogi::{EnteringKingRule, Position};

use crate::Error;

/// The most playouts that may be asked for: hours of search.
pub const MAX_PLAYOUTS: u64 = 100_000_000;

/// A partial result.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Update<'a> {
    /// The share of the whole task that is done, from 0 to 1. Threads may report out of order.
    Progress(f32),
    /// How the search of a position stands.
    Search(&'a Position, &'a Report),
}

/// A budget, a means of cancelling, and a sink for partial results. It never changes: a step that
/// needs other terms makes a copy with one of the `with_` methods.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    playouts: u64,
    max_threads: Option<usize>,
    entering_king: Option<EnteringKingRule>,
    control: &'a Control,
    sink: &'a (dyn Fn(Update) + Sync),
    /// The part of the whole task's progress that this request covers.
    progress_start: f32,
    progress_length: f32,
}

impl<'a> Request<'a> {
    /// For `playouts` in each position, until `control` is stopped or its clock runs out.
    pub fn new(playouts: u64, control: &'a Control) -> Self {
        Self {
            playouts,
            max_threads: None,
            entering_king: None,
            control,
            sink: &|_| {},
            progress_start: 0.0,
            progress_length: 1.0,
        }
    }

    /// A copy with another budget.
    pub fn with_playouts(self, playouts: u64) -> Self {
        Self { playouts, ..self }
    }

    /// A copy that may search on so many threads, in place of the analyst's usual number.
    pub fn with_max_threads(self, threads: usize) -> Self {
        Self { max_threads: Some(threads.max(1)), ..self }
    }

    /// A copy under a record's rule for entered kings. `None` leaves the analyst's own rule.
    pub fn with_entering_king(self, entering_king: Option<EnteringKingRule>) -> Self {
        Self { entering_king, ..self }
    }

    /// A copy that sends its partial results to `sink`.
    pub fn with_sink(self, sink: &'a (dyn Fn(Update) + Sync)) -> Self {
        Self { sink, ..self }
    }

    /// A copy with its budget divided by `divisor`.
    pub(crate) fn divided_by(self, divisor: u64) -> Self {
        self.with_playouts(self.playouts / divisor)
    }

    /// A copy for the stage of the work that takes this request's progress through `shares`.
    pub(crate) fn for_stage(self, shares: Range<f32>) -> Self {
        Self {
            progress_start: self.progress_start + self.progress_length * shares.start,
            progress_length: self.progress_length * (shares.end - shares.start),
            ..self
        }
    }

    pub(crate) fn playouts(self) -> u64 {
        self.playouts
    }

    pub(super) fn max_threads(self) -> Option<usize> {
        self.max_threads
    }

    pub(super) fn entering_king(self) -> Option<EnteringKingRule> {
        self.entering_king
    }

    pub(super) fn control(self) -> &'a Control {
        self.control
    }

    /// Whether it has been cancelled, or its time is up.
    pub fn is_stopped(self) -> bool {
        // Its clock is a fixed time, so the move's number does not matter.
        self.control.is_over(1)
    }

    pub(crate) fn fail_if_stopped(self) -> Result<(), Error> {
        if self.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Says that `share` of this request's work is done.
    pub(crate) fn report_progress(self, share: f32) {
        (self.sink)(Update::Progress(self.progress_start + self.progress_length * share));
    }

    pub(super) fn report_search(self, position: &Position, report: &Report) {
        (self.sink)(Update::Search(position, report));
    }
}

#[test]
fn a_stage_reports_its_part_of_the_whole() {
    let (control, seen) = (Control::new(), parking_lot::Mutex::new(Vec::new()));
    let sink = |update: Update| {
        if let Update::Progress(share) = update {
            seen.lock().push(share);
        }
    };
    let second_half = Request::new(1, &control).with_sink(&sink).for_stage(0.5..1.0);
    second_half.report_progress(0.5);
    second_half.for_stage(0.25..0.5).report_progress(0.5);
    assert_eq!(*seen.lock(), [0.75, 0.6875]);
}
