//! The thread that loads and searches, one job after another, while the session goes on reading.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use engine::{Control, Engine, Limits, Report};
use mate::{Budget, Counting, Problem, Solver, Verdict};
use shogi::{Book, Position};

use crate::command::Go;
use crate::info::{self, Info};
use crate::output::Output;
use crate::{Loader, Options};

const HEARTBEAT: Duration = Duration::from_secs(5);
/// With no time limit, how long a proved mate is shortened before it is given.
const SHORTENING: Duration = Duration::from_secs(30);

pub(crate) enum Job {
    Ready(Options),
    NewGame,
    Go(Box<Request>),
}

pub(crate) struct Request {
    pub go: Go,
    /// `None` after a position was refused.
    pub position: Option<Position>,
    pub options: Options,
    pub control: Arc<Control>,
    pub received: Instant,
    /// Disconnects when the answer may be sent.
    pub release: Receiver<()>,
}

pub(crate) struct Searcher {
    output: Arc<Output>,
    engine: Option<(Loader, Engine)>,
    book: Option<(PathBuf, Option<Book>)>,
}

impl Searcher {
    pub(crate) fn new(output: Arc<Output>) -> Self {
        Self { output, engine: None, book: None }
    }

    pub(crate) fn run(&mut self, job: Job) {
        match job {
            Job::Ready(options) => {
                // A book that failed is tried again, as a model is.
                self.book.take_if(|(_, book)| book.is_none());
                if let Err(cause) = self.prepare(&options) {
                    self.output.error(cause);
                }
                self.output.send("readyok");
            }
            Job::NewGame => self.engine.iter_mut().for_each(|(_, engine)| engine.clear()),
            Job::Go(request) => self.answer(request),
        }
    }

    fn answer(&mut self, request: Box<Request>) {
        let search = AssertUnwindSafe(|| {
            let position = request
                .position
                .as_ref()
                .ok_or("the last position was refused, so there is none to search")?;
            if request.go.mate {
                Ok(self.solve(&request, position))
            } else {
                self.search(&request, position)
            }
        });
        let answer = catch_unwind(search).unwrap_or_else(|_| {
            self.engine = None;
            Err("the search failed, which is a bug; please report this position".into())
        });
        let answer = answer.unwrap_or_else(|cause| {
            self.output.error(cause);
            if request.go.mate { "checkmate timeout" } else { "bestmove resign" }.into()
        });
        let _ = request.release.recv();
        // Dropping the request tells the session that the search is over, before the host can react.
        drop(request);
        self.output.send(&answer);
    }

    /// Loads whatever `options` have changed. With no change, this costs nothing.
    fn prepare(&mut self, options: &Options) -> Result<(), nn::Error> {
        let book = options.path("BookFile");
        self.engine.take_if(|(loader, _)| !loader.suits(options));
        self.book.take_if(|(path, _)| Some(&*path) != book.as_ref());
        let book = book.filter(|_| self.book.is_none());
        if self.engine.is_some() && book.is_none() {
            return Ok(());
        }
        let output = &self.output;
        std::thread::scope(|scope| {
            let (_loading, done) = channel::bounded::<()>(0);
            scope.spawn(move || {
                while done.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                    output.send("");
                }
            });
            if let Some(path) = book {
                let book = Book::open(&path).inspect_err(|error| output.error(error)).ok();
                self.book = Some((path, book));
            }
            if self.engine.is_none() {
                let loader = Loader::new(options)?;
                output.say(loader.description());
                let engine = loader.engine(options);
                self.engine = Some((loader, engine));
            }
            Ok(())
        })
    }

    fn book_report(&self, position: &Position) -> Option<Report> {
        let line = engine::book_line(self.book.as_ref()?.1.as_ref()?, position);
        let mut report = Report::default();
        report.lines.push(line.inspect_err(|error| self.output.error(error)).ok()??);
        Some(report)
    }

    /// Searches, and returns the lines that end with `bestmove`.
    fn search(&mut self, request: &Request, position: &Position) -> Result<String, String> {
        let Request { go, control, .. } = request;
        self.prepare(&request.options).map_err(|error| error.to_string())?;
        let mut limits = Limits::default();
        (limits.nodes, limits.depth) = (go.nodes, go.depth);
        let (legal, illegal): (Vec<_>, Vec<_>) =
            go.moves.iter().map(|mv| position.parse_move(mv)).partition(Result::is_ok);
        limits.moves = legal.into_iter().flatten().collect();
        if let Some(Err(error)) = illegal.first() {
            self.output.error(format!("searchmoves: {error}"));
        }

        let from_book =
            (!go.infinite && go.moves.is_empty()).then(|| self.book_report(position)).flatten();
        let (loader, engine) = self.engine.as_mut().expect("just prepared");
        let options = loader.adapt(&request.options);
        let may_resign = go.is_game() && from_book.is_none();
        let least =
            if may_resign { options.number("Resign_Threshold") as f32 / 1000.0 } else { 0.0 };
        let mut info = Info::new(&options);
        engine.configure(options.settings());
        let search = || {
            engine
                .search(position, &limits, control, |report| self.output.send(&info.lines(report)))
        };
        let report = from_book.map_or_else(search, Ok).map_err(|error| error.to_string())?;

        if options.is_on("MateStats") {
            self.output.data("mate_stats", report.mate_stats);
        }
        let lines = info.lines(&report);
        if request.release.try_recv().is_err_and(|error| error.is_empty()) {
            self.output.send(&lines);
        }
        Ok(format!("{lines}\n{}", info::best_move(&report, least)))
    }

    /// Solves a mate problem, and returns the `checkmate` line.
    fn solve(&mut self, request: &Request, position: &Position) -> String {
        let Request { go, options, control, received, .. } = request;
        let Some(problem) = Problem::new(position) else { return "checkmate nomate".into() };
        // The solver gets all of the memory.
        self.engine.iter_mut().for_each(|(_, engine)| engine.clear());
        let settings = options.settings();
        let overhead = Duration::from_millis(options.number("MoveOverhead").into());
        let budget = Budget {
            nodes: go.nodes,
            deadline: go.move_time.map(|time| *received + time - overhead.min(time / 10)),
            stop: Some(control.stop_flag()),
            shortening: (go.move_time.is_none() && go.nodes.is_none()).then_some(SHORTENING),
        };
        let mut solver = Solver::with_threads(settings.memory, settings.threads);
        let verdict = solver.solve(&problem, Counting::Game, budget, |progress| {
            self.output.send(&info::mate_progress(&progress, received.elapsed()));
        });
        // Returning gigabytes to the system takes a while, and the answer should not wait for it.
        let _ = std::thread::Builder::new().spawn(move || drop(solver));
        match verdict {
            Verdict::Mate(solution) => format!("checkmate {}", info::join(&solution.line)),
            Verdict::NoMate => "checkmate nomate".into(),
            Verdict::Unknown => "checkmate timeout".into(),
        }
    }
}
