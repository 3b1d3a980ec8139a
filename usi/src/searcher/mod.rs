//! The thread that loads and searches, one job after another, while the session goes on reading.

mod book;
mod infinite;
mod job;
mod solve;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crossbeam::channel::{self, RecvTimeoutError};
use engine::{Limits, LoadedModel, Player, PlayerError, Report, WinRate};
use shogi::Position;

use crate::Options;
use crate::command::Go;
use crate::commentary::Commentator;
use crate::data::InfoData;
use crate::info::{self, InfoFormatter};
use crate::output::Output;
use book::BookFile;
pub(crate) use job::{GoJob, Job};

/// While something loads, an empty line is sent this often, so that the host does not give up.
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(5);

/// A loaded model, with the search and the commentator that use it.
struct Loaded {
    model: LoadedModel,
    player: Box<dyn Player>,
    commentator: Option<Commentator>,
    /// The latest options, with the model's suggestions.
    options: Options,
}

pub(crate) struct Searcher {
    output: Arc<Output>,
    loaded: Option<Loaded>,
    book: Option<BookFile>,
}

impl Searcher {
    pub(crate) fn new(output: Arc<Output>) -> Self {
        Self { output, loaded: None, book: None }
    }

    pub(crate) fn run(&mut self, job: Job) {
        match job {
            Job::Ready(options) => {
                if let Err(cause) = self.get_ready(&options) {
                    self.output.error(cause);
                }
                self.output.send("readyok");
            }
            Job::NewGame => self.clear_search(),
            Job::Go(job) => self.answer(&job),
        }
    }

    /// Does the slow work that `isready` allows time for.
    fn get_ready(&mut self, options: &Options) -> Result<(), nn::Error> {
        // A book that failed to open is tried again, as a model is.
        self.book.take_if(|book| book.has_failed());
        if let Some(commentator) = &self.prepare(options)?.commentator {
            commentator.prepare_map()?;
        }
        Ok(())
    }

    fn clear_search(&mut self) {
        if let Some(loaded) = &mut self.loaded {
            loaded.player.new_game();
        }
    }

    /// Sends exactly one answer, whatever goes wrong.
    fn answer(&mut self, job: &GoJob) {
        let search = AssertUnwindSafe(|| {
            let position = job
                .position
                .as_ref()
                .ok_or("the last position was refused, so there is none to search")?;
            if job.go.mate {
                // The tree is freed, since the solver gets all of the memory.
                self.clear_search();
                Ok(solve::solve(job, position, &self.output))
            } else {
                self.search(job, position).map_err(|error| error.to_string())
            }
        });
        let answer = catch_unwind(search).unwrap_or_else(|_| {
            self.loaded = None;
            Err("the search failed, which is a bug; please report this position".into())
        });
        let answer = answer.unwrap_or_else(|cause| {
            self.output.error(cause);
            if job.go.mate { "checkmate timeout" } else { "bestmove resign" }.into()
        });
        job.wait_until_released();
        job.answered.store(true, SeqCst);
        self.output.send(&answer);
    }

    /// Loads the model and the book, unless they are loaded already as `options` ask. A book whose
    /// file has changed is loaded again.
    fn prepare(&mut self, options: &Options) -> Result<&mut Loaded, nn::Error> {
        let output = &self.output;
        let book_path = options.book_path();
        self.book.take_if(|book| Some(&book.path) != book_path.as_ref() || book.has_changed());
        if self.book.is_none()
            && let Some(path) = book_path
        {
            self.book = Some(with_keep_alive(output, || BookFile::open(path, output)));
        }
        self.loaded.take_if(|loaded| !loaded.model.matches(&options.load_settings()));
        let loaded = match &mut self.loaded {
            Some(loaded) => loaded,
            unloaded => unloaded.insert(with_keep_alive(output, || Loaded::new(options, output))?),
        };
        loaded.configure(options)?;
        Ok(loaded)
    }

    /// Searches, and returns the lines that end with `bestmove`.
    fn search(&mut self, job: &GoJob, position: &Position) -> Result<String, PlayerError> {
        self.prepare(&job.options)?;
        let go = &job.go;
        let output = &self.output;
        let loaded = self.loaded.as_mut().expect("just prepared");
        let limits = limits_of(go, position, output);
        let book_move = match &self.book {
            Some(book) if !go.infinite && go.moves.is_empty() => book.report(position, output),
            _ => None,
        };
        let resign_below = if go.is_game() && book_move.is_none() {
            WinRate::new(loaded.options.resign_threshold.get() as f32 / 1000.0)
        } else {
            WinRate::LOST
        };
        let mut info = InfoFormatter::new(&loaded.options);
        let report = match book_move {
            Some(report) => report,
            None => loaded.think(job, position, &limits, &mut info, output)?,
        };

        if loaded.options.mate_stats {
            output.data(&InfoData::MateStats(report.mate_stats));
        }
        let lines = info.lines(&report);
        // The host sees the final lines now, although it has to wait for `bestmove`.
        if job.is_held() {
            output.send(&lines);
        }
        Ok(format!("{lines}\n{}", info::best_move(&report, resign_below)))
    }
}

impl Loaded {
    fn new(options: &Options, output: &Output) -> Result<Self, nn::Error> {
        let model = LoadedModel::load(&options.load_settings())?;
        let options = options.for_model(&model)?;
        output.message(&model.description());
        let player = Box::new(model.engine(options.search_settings(model.model().profile())));
        Ok(Self { model, player, commentator: None, options })
    }

    fn configure(&mut self, options: &Options) -> Result<(), nn::Error> {
        self.options = options.for_model(&self.model)?;
        let settings = self.options.search_settings(self.model.model().profile());
        self.commentator.take_if(|commentator| commentator.options != self.options);
        if self.commentator.is_none() {
            self.commentator = Commentator::new(&self.model, &self.options, &settings);
        }
        self.player.configure(settings);
        Ok(())
    }

    /// The player's search, with its `info` lines and its explanations.
    fn think(
        &mut self,
        job: &GoJob,
        position: &Position,
        limits: &Limits,
        info: &mut InfoFormatter,
        output: &Output,
    ) -> Result<Report, PlayerError> {
        let GoJob { go, control, .. } = job;
        let is_open_ended = go.infinite && go.nodes.is_none() && go.depth.is_none();
        if is_open_ended && let Some(commentator) = &mut self.commentator {
            return infinite::analyse(
                &mut *self.player,
                commentator,
                position,
                limits,
                control,
                info,
                output,
            );
        }
        let report = self
            .player
            .think(position, limits, control, &mut |report| output.send(&info.lines(report)))?;
        // While it ponders, nobody knows how much time there will be.
        let time = control.spare_time(position.move_number());
        let may_explain = !control.is_stopped() && (time.is_some() || !go.ponder);
        if may_explain && let Some(commentator) = &mut self.commentator {
            commentator.explain_to_host(position, &report, time, control, output);
        }
        Ok(report)
    }
}

/// Tells the host of the first illegal move among `searchmoves`, and leaves all such moves out.
fn limits_of(go: &Go, position: &Position, output: &Output) -> Limits {
    let parsed: Vec<_> = go.moves.iter().map(|mv| position.parse_move(mv)).collect();
    if let Some(error) = parsed.iter().find_map(|mv| mv.as_ref().err()) {
        output.error(format!("searchmoves: {error}"));
    }
    let mut limits = Limits::default();
    limits.nodes = go.nodes;
    limits.depth = go.depth;
    limits.moves = parsed.into_iter().flatten().collect();
    limits
}

/// Runs `load`, and sends empty lines meanwhile: see [`KEEP_ALIVE_INTERVAL`].
fn with_keep_alive<T>(output: &Output, load: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_loading, done) = channel::bounded::<()>(0);
        scope.spawn(move || {
            while done.recv_timeout(KEEP_ALIVE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                output.send("");
            }
        });
        load()
    })
}
