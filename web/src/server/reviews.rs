//! Reviews of whole games, which run beside the board's own searches. One runs at a time, and the
//! last few are remembered.

use std::collections::VecDeque;
use std::sync::Arc;

use engine::{Control, Report};
use extensions::Language;
use extensions::analysis::{Request, Update};
use extensions::json::Chance;
use extensions::review::{DEFAULT_PLAYOUTS, Review, SecondLooks, review_game};
use parking_lot::Mutex;
use serde_json::{Value, json};
use shogi::record::Record;
use shogi::{Color, Move, Position};

use super::{Refusal, Resources, findings};
use crate::review::{PassageData, review_page};

const MAX_REMEMBERED: usize = 8;

/// The latest comes first.
#[derive(Default)]
pub(super) struct Reviews(Mutex<VecDeque<Arc<Job>>>);

struct Job {
    game: MainLine,
    engine: usize,
    control: Control,
    state: Mutex<State>,
}

/// What a review depends on.
#[derive(PartialEq)]
struct MainLine {
    start: String,
    moves: Vec<Move>,
    ending: Option<String>,
}

enum State {
    /// For each position: Black's win rate, and the playouts behind it.
    Running {
        progress: f32,
        rates: Vec<Option<(Chance, u64)>>,
    },
    Done(Box<Review>),
    Failed(String),
}

impl MainLine {
    fn of(record: &Record) -> Self {
        Self {
            start: record.start().sfen(),
            moves: record.moves(),
            ending: record.ending().map(Into::into),
        }
    }
}

impl Job {
    fn is_done(&self) -> bool {
        matches!(*self.state.lock(), State::Done(_))
    }

    fn note(&self, update: Update) {
        let State::Running { progress, rates } = &mut *self.state.lock() else { return };
        match update {
            Update::Progress(share) => *progress = progress.max(share),
            Update::Search(position, report) => self.note_search(rates, position, report),
            _ => {}
        }
    }

    /// The review also searches side lines, and makes short searches after its long ones.
    fn note_search(
        &self,
        rates: &mut [Option<(Chance, u64)>],
        position: &Position,
        report: &Report,
    ) {
        let ply = position.moves().len();
        let is_on_main_line =
            position.moves().eq(self.game.moves.iter().take(ply).copied().map(Some));
        if is_on_main_line && rates[ply].is_none_or(|(_, playouts)| report.playouts >= playouts) {
            let rate = report.score().win_rate().for_black(position.turn()).of(Color::Black);
            rates[ply] = Some((rate.into(), report.playouts));
        }
    }

    fn run(&self, record: Record, resources: &dyn Resources) -> Result<Review, Refusal> {
        let (mut analysts, network) = resources.reviewers(self.engine)?;
        let sink = |update: Update| self.note(update);
        let playouts = analysts[0].affordable_playouts(DEFAULT_PLAYOUTS);
        let request = Request::new(playouts, &self.control).with_sink(&sink);
        let review =
            review_game(&mut analysts, &network, record, SecondLooks::WhileTimeLasts, request)?;
        // One that was cut short may look whole.
        if self.control.is_stopped() { Err(extensions::Error::Stopped.into()) } else { Ok(review) }
    }
}

impl Reviews {
    fn find(&self, record: &Record, engine: Option<usize>) -> Option<Arc<Job>> {
        let game = MainLine::of(record);
        self.0
            .lock()
            .iter()
            .find(|job| job.game == game && engine.is_none_or(|it| it == job.engine))
            .cloned()
    }

    /// Stops the review that is running, and forgets it.
    pub(super) fn stop(&self) {
        self.0.lock().retain(|job| {
            job.control.stop();
            job.is_done()
        });
    }

    /// Reviews `record`, unless that has been done or begun.
    pub(super) fn start(&self, record: Record, engine: usize, resources: &Arc<dyn Resources>) {
        let known = self.find(&record, Some(engine));
        if known.is_some_and(|job| !matches!(*job.state.lock(), State::Failed(_))) {
            return;
        }
        self.stop();
        let game = MainLine::of(&record);
        let state =
            Mutex::new(State::Running { progress: 0.0, rates: vec![None; game.moves.len() + 1] });
        let job = Arc::new(Job { game, engine, control: Control::new(), state });
        let mut jobs = self.0.lock();
        jobs.push_front(Arc::clone(&job));
        jobs.truncate(MAX_REMEMBERED);
        let resources = Arc::clone(resources);
        std::thread::spawn(move || {
            let result = job.run(record, resources.as_ref());
            *job.state.lock() = match result {
                Ok(review) => State::Done(Box::new(review)),
                Err(error) => State::Failed(error.to_string()),
            };
        });
    }

    /// How the review of `record` stands, if there is one.
    pub(super) fn state(
        &self,
        record: &Record,
        engine: usize,
        language: Language,
    ) -> Option<Value> {
        let (job, language) = (self.find(record, Some(engine))?, language.for_record(record));
        Some(match &*job.state.lock() {
            State::Running { progress, rates } => {
                let rates: Vec<_> = rates.iter().map(|rate| rate.map(|(rate, _)| rate)).collect();
                json!({ "progress": progress, "rates": rates })
            }
            State::Done(review) => {
                let rate = |index| Chance::from(review.black_rate(index).of(Color::Black));
                let marks = review
                    .verdicts
                    .iter()
                    .map(|it| it.mark().map(|mark| findings::mark(mark, language)));
                json!({
                    "rates": Vec::from_iter((0..review.positions.len()).map(rate)),
                    "marks": Vec::from_iter(marks),
                    "moments": review.turning_points,
                    "story": PassageData::story(review, language),
                })
            }
            State::Failed(error) => json!({ "error": error }),
        })
    }

    /// The review's page, with the comments that `record` has now.
    pub(super) fn page(&self, record: Record, language: Language) -> Result<String, Refusal> {
        let unfinished =
            language.pick("The review is not finished.", "棋譜解析がまだ終わっていません。");
        let job = self.find(&record, None).ok_or(unfinished)?;
        let State::Done(review) = &mut *job.state.lock() else { return Err(unfinished.into()) };
        review.record = record;
        Ok(review_page(review, None, language))
    }
}
