//! Explaining a search from another thread, while it runs.

use std::time::{Duration, Instant};

use engine::{Clock, Control};
use extensions::Error;
use extensions::analysis::{Analyst, Assessment, Request};
use extensions::commentary::{Parts, explain};
use extensions::live::{LastMove, Occasion};

use super::Commentator;
use super::pace::Pace;
use super::stage::Stage;

/// An explanation never gets more than so many playouts of the embedded network would take.
const MAX_PLAYOUTS: u64 = 4000;
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// If the final move has not been explained, that may delay the answer by this much.
pub(crate) const LAST_WORD_TIME: Duration = Duration::from_millis(50);
const LAST_WORD_PLAYOUTS: u64 = 4;
/// So many positions' results are kept, for verdicts on the moves that follow them.
const MAX_REMEMBERED: usize = 1000;

/// Stops the commentator's thread, even if the search panics.
struct StopOnDrop<'a>(&'a Stage<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.end_commentary();
    }
}

impl Commentator {
    /// Runs `search`, and meanwhile explains what it shows on `stage`.
    pub(crate) fn beside<T>(&mut self, stage: &Stage, search: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            let _stop = StopOnDrop(stage);
            scope.spawn(|| self.follow(stage));
            search()
        })
    }

    /// Once the search is over: remembers its result and, `with_last_word`, explains a move that
    /// has no reason yet.
    pub(crate) fn finish(&mut self, stage: &Stage, with_last_word: bool) {
        let shown = stage.shown.lock();
        let Some(mut result) = shown.assessment.clone() else { return };
        let is_wanted = with_last_word && !shown.remarks.are_up_to_date(&result);
        drop(shown);
        if is_wanted {
            let control = Control::new();
            control.start_clock(Clock::fixed(LAST_WORD_TIME));
            let request = Request::new(LAST_WORD_PLAYOUTS, &control);
            report_failure(stage, self.explain_best(stage, &result, request));
        }
        result.lines.truncate(1);
        self.remembered.truncate(MAX_REMEMBERED);
        self.remembered.push_front((stage.position.key(), result));
    }

    fn follow(&mut self, stage: &Stage) {
        let control = &stage.control;
        let mut pace = Pace::new(self.share, self.analyst.affordable_playouts(MAX_PLAYOUTS));
        while let Some((now, playouts)) = wait_until_due(stage, &pace, control) {
            let (started, request) =
                (Instant::now(), Request::new(playouts, control).with_max_threads(1));
            let result = self
                .explain_best(stage, &now, request)
                .and_then(|()| self.judge_last_move(stage, &now, request));
            if result.is_err() {
                return report_failure(stage, result);
            }
            stage.refresh(&stage.shown.lock());
            pace.record(playouts, started.elapsed());
        }
    }

    fn explain_best(
        &mut self,
        stage: &Stage,
        now: &Assessment,
        request: Request,
    ) -> Result<(), Error> {
        // Asking about the best move saves the search for a tempting one, which only a tree shows.
        let question = now.best_moves().first().copied().filter(|_| !self.parts.tree);
        let (parts, known) = (Parts { question, ..self.parts }, Some(now.clone()));
        let explanation =
            explain(&mut self.analyst, &self.network, stage.position, known, parts, request)?;
        // One that was cut short says less than an earlier one may.
        let mut shown = stage.shown.lock();
        if !request.is_stopped() || !shown.remarks.are_up_to_date(now) {
            self.send_data(&explanation, stage.output);
            shown.remarks.add(now, &explanation);
        }
        Ok(())
    }

    fn judge_last_move(
        &mut self,
        stage: &Stage,
        now: &Assessment,
        request: Request,
    ) -> Result<(), Error> {
        let Some(before) = stage.position.before_last_move().filter(|_| self.parts.sentences)
        else {
            return Ok(());
        };
        let remembered = self.remembered.iter().find(|(key, _)| *key == before.key());
        let earlier = remembered.map(|(_, assessment)| assessment.clone());
        let verdict = LastMove::judge(
            &mut self.analyst,
            &self.network,
            stage.position,
            now,
            earlier,
            Occasion::Stepping,
            request,
        )?;
        if !request.is_stopped() {
            stage.shown.lock().remarks.last_move = verdict;
        }
        Ok(())
    }
}

/// What to explain next, and with how many playouts. `None` once the search is over.
fn wait_until_due(stage: &Stage, pace: &Pace, control: &Control) -> Option<(Assessment, u64)> {
    let mut shown = stage.shown.lock();
    while !control.is_stopped() {
        if let Some(now) = &shown.assessment
            && let Some(playouts) =
                pace.due(shown.remarks.are_up_to_date(now), shown.is_search_idle)
        {
            return Some((now.clone(), playouts));
        }
        stage.changed.wait_for(&mut shown, POLL_INTERVAL);
    }
    None
}

fn report_failure(stage: &Stage, result: Result<(), Error>) {
    match result {
        Ok(()) | Err(Error::Stopped) => {}
        Err(error) => stage.output.error(error),
    }
}
