//! What the host is shown of a running search: each round of lines, with our remarks on it.

use engine::Control;
use extensions::Language;
use extensions::analysis::Assessment;
use extensions::live::Remarks;
use parking_lot::{Condvar, Mutex};
use shogi::Position;

use crate::output::Output;
use crate::{Options, Spectator};

/// The search puts its lines here, and the commentator its remarks. Hosts drop a remark when new
/// lines come, so it is sent again with each round.
pub(crate) struct Stage<'a> {
    pub(super) position: &'a Position,
    pub(super) output: &'a Output,
    language: Option<Language>,
    spectator: Option<&'a dyn Spectator>,
    pub(super) shown: Mutex<Shown>,
    /// Wakes the commentator.
    pub(super) changed: Condvar,
    /// Steers the commentator.
    pub(super) control: Control,
}

#[derive(Default)]
pub(super) struct Shown {
    /// The latest round of `info` lines.
    lines: String,
    /// What they say.
    pub(super) assessment: Option<Assessment>,
    pub(super) remarks: Remarks,
    /// The search has ended, and only waits to give its answer.
    pub(super) is_search_idle: bool,
}

impl<'a> Stage<'a> {
    pub(crate) fn new(
        position: &'a Position,
        options: &Options,
        output: &'a Output,
        spectator: Option<&'a dyn Spectator>,
    ) -> Self {
        spectator.iter().for_each(|spectator| spectator.show(position, None));
        let language = options.commentary.map(Into::into);
        Self {
            position,
            output,
            language,
            spectator,
            shown: Mutex::default(),
            changed: Condvar::new(),
            control: Control::new(),
        }
    }

    pub(crate) fn position(&self) -> &'a Position {
        self.position
    }

    /// Sends a round of `lines`, which say what `assessment` does.
    pub(crate) fn show(&self, lines: String, assessment: Option<Assessment>) {
        self.tell_spectator(assessment.as_ref());
        let mut shown = self.shown.lock();
        shown.lines = lines;
        shown.assessment = assessment;
        if has_ranks(&shown.lines) {
            self.output.pass_on(&shown.lines);
            self.send_remarks(&shown);
        } else {
            self.send_remarks(&shown);
            self.output.pass_on(&shown.lines);
        }
        self.changed.notify_all();
    }

    /// Notes the search's result, without sending it.
    pub(crate) fn settle_on(&self, assessment: Option<Assessment>) {
        self.tell_spectator(assessment.as_ref());
        self.shown.lock().assessment = assessment;
    }

    /// Lets the live board see how the search stands.
    pub(crate) fn tell_spectator(&self, assessment: Option<&Assessment>) {
        if let Some(spectator) = self.spectator {
            spectator.show(self.position, assessment.cloned());
        }
    }

    /// Says that the search needs no more time, so that the commentator may have it all.
    pub(crate) fn search_is_idle(&self) {
        self.shown.lock().is_search_idle = true;
        self.changed.notify_all();
    }

    /// Makes the commentator stop, so that it does not hold the answer up.
    pub(crate) fn end_commentary(&self) {
        let _shown = self.shown.lock();
        self.control.stop();
        self.changed.notify_all();
    }

    /// Sends the remarks for the last time. If there were any, returns the latest round of lines:
    /// some hosts read the score from the line just before `bestmove`.
    pub(crate) fn close(&self) -> Option<String> {
        let shown = self.shown.lock();
        (self.send_remarks(&shown) && !shown.lines.is_empty()).then(|| shown.lines.clone())
    }

    /// Sends remarks that have changed since the last round.
    pub(super) fn refresh(&self, shown: &Shown) {
        if self.send_remarks(shown) && !has_ranks(&shown.lines) {
            self.output.pass_on(&shown.lines);
        }
    }

    /// Returns whether there were any.
    fn send_remarks(&self, shown: &Shown) -> bool {
        let (Some(language), Some(now)) = (self.language, &shown.assessment) else { return false };
        let line = shown.remarks.line(self.position, now, language);
        if !line.is_empty() {
            self.output.sentence(&line);
        }
        !line.is_empty()
    }
}

/// ShogiHome hides a line without `multipv` when a remark follows it, but shows both if the remark
/// comes first.
fn has_ranks(lines: &str) -> bool {
    lines.is_empty() || lines.contains(" multipv ")
}
