//! The thread that loads and searches, one job after another, while the session goes on reading.

mod book;
mod job;
mod judge;
mod loaded;
mod solve;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, RecvTimeoutError};
use engine::{Limits, PlayerError, WinRate};
use shogi::Position;

use crate::command::Go;
use crate::commentary::{LAST_WORD_TIME, Stage};
use crate::data::InfoData;
use crate::info::{self, InfoFormatter};
use crate::options::BoardMode;
use crate::output::Output;
use crate::{Options, Spectator, StartSpectator};
use book::BookFile;
pub(crate) use job::{GoJob, Job};
use judge::Judge;
use loaded::Loaded;

/// While something loads, an empty line is sent this often, so that the host does not give up.
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct Searcher {
    output: Arc<Output>,
    loaded: Option<Loaded>,
    book: Option<BookFile>,
    judge: Option<Judge>,
    start_spectator: StartSpectator,
    spectator: Option<Box<dyn Spectator>>,
}

impl Searcher {
    pub(crate) fn new(output: Arc<Output>, start_spectator: StartSpectator) -> Self {
        Self { output, loaded: None, book: None, judge: None, start_spectator, spectator: None }
    }

    pub(crate) fn run(&mut self, job: Job) {
        match job {
            Job::Ready(options) => {
                if let Err(cause) = self.get_ready(&options) {
                    self.output.error(cause);
                }
                self.output.send("readyok");
            }
            Job::NewGame => {
                self.clear_search();
                self.tell_judge("usinewgame");
            }
            Job::GameOver(result) => self.tell_judge(format!("gameover {result}").trim()),
            Job::Go(job) => self.answer(&job),
        }
    }

    /// Tells the judge to quit, and gives it a moment to. The rest goes faster with the process.
    pub(crate) fn finish(&mut self) {
        self.judge = None;
    }

    /// Does the slow work that `isready` allows time for.
    fn get_ready(&mut self, options: &Options) -> Result<(), PlayerError> {
        // A book that failed to open is tried again, as a model is.
        self.book.take_if(|book| book.has_failed());
        if let Some(commentator) = &self.prepare(options)?.commentator {
            commentator.prepare_map()?;
        }
        self.choose_spectator(options);
        self.choose_judge(options);
        self.judge
            .as_mut()
            .map_or(Ok(()), |judge| with_keep_alive(&self.output, || judge.get_ready()))
    }

    fn clear_search(&mut self) {
        if let Some(loaded) = &mut self.loaded {
            loaded.new_game();
        }
    }

    fn tell_judge(&self, command: &str) {
        if let Some(judge) = &self.judge {
            judge.tell(command);
        }
    }

    /// Starts or stops the live board. A game goes on without one that fails to start.
    fn choose_spectator(&mut self, options: &Options) {
        self.spectator.take_if(|_| options.board.is_none());
        if let (None, Some(mode)) = (&self.spectator, options.board) {
            match (self.start_spectator)(
                options,
                options.commentary.map(Into::into),
                mode == BoardMode::Open,
            ) {
                Ok(spectator) => self.output.message(&self.spectator.insert(spectator).address()),
                Err(error) => self.output.error(error),
            }
        }
    }

    /// Keeps the judge only if it was started as `options` ask.
    fn choose_judge(&mut self, options: &Options) {
        let launch = options.judge_launch();
        self.judge.take_if(|judge| Some(&judge.launch) != launch.as_ref());
        if let (None, Some(launch)) = (&self.judge, launch) {
            self.judge = Some(Judge::new(launch, Arc::clone(&self.output)));
        }
    }

    /// The judge's answer, with our commentary before it. `None` if the answer is to be ours.
    fn ask_judge(
        &mut self,
        job: &GoJob,
        position: &Position,
    ) -> Result<Option<String>, PlayerError> {
        self.choose_judge(&job.options);
        if self.judge.is_none() || job.is_for_level() {
            return Ok(None);
        }
        self.prepare(&job.options)?;
        let (Some(judge), Some(loaded)) = (&mut self.judge, &mut self.loaded) else {
            return Ok(None);
        };
        let stage = Stage::new(position, &job.options, &self.output, self.spectator.as_deref());
        let Some(commentator) = loaded.commentator.as_mut().filter(|_| !job.go.mate) else {
            return judge.answer(job, &stage);
        };
        let Some(answer) = commentator.beside(&stage, || judge.answer(job, &stage))? else {
            return Ok(None);
        };
        let is_missed_ponder = job.go.ponder && job.ponder_hit.get().is_none();
        let has_time =
            job.control.last_moment().is_none_or(|end| Instant::now() + 2 * LAST_WORD_TIME < end);
        commentator.finish(&stage, has_time && !is_missed_ponder);
        if let Some(lines) = stage.close() {
            self.output.pass_on(&lines);
        }
        Ok(Some(answer))
    }

    /// Sends exactly one answer, whatever goes wrong.
    fn answer(&mut self, job: &GoJob) {
        let search = AssertUnwindSafe(|| {
            let position = job
                .position
                .as_ref()
                .ok_or("the last position was refused, so there is none to search")?;
            self.choose_spectator(&job.options);
            if let Some(answer) =
                self.ask_judge(job, position).map_err(|error| error.to_string())?
            {
                Ok(answer)
            } else if job.go.mate {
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
            Some(book) if !go.infinite && go.moves.is_empty() => {
                book.report(position, job.options.book_settings(), output)
            }
            _ => None,
        };
        let resign_below = if go.is_game() && book_move.is_none() {
            loaded.options.resign_threshold.win_rate()
        } else {
            WinRate::LOST
        };
        let mut info = InfoFormatter::new(&loaded.options);
        let report = match book_move {
            Some(report) => report,
            None => {
                let stage = Stage::new(position, &job.options, output, self.spectator.as_deref());
                loaded.think(job, &stage, &limits, &mut info, output)?
            }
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
