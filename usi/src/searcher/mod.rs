//! The thread that loads and searches, one job after another, while the session goes on reading.

mod infinite;
mod solve;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use engine::{Control, Engine, Limits, Report};
use extensions::Desk;

use shogi::{Book, Position};

use crate::command::Go;
use crate::commentary::Commentary;
use crate::info::{self, Info};
use crate::output::Output;
use crate::{Loader, Options};

const HEARTBEAT: Duration = Duration::from_secs(5);

/// The explanations' own search gets this fraction of `USI_Hash`, on top of it.
const DESK_SHARE: usize = 16;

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
    /// Set just before the answer is sent, so that the session knows of it before the host does.
    pub answered: Arc<AtomicBool>,
}

pub(crate) struct Searcher {
    output: Arc<Output>,
    engine: Option<(Loader, Engine)>,
    /// It has a search of its own, so that the game's tree is kept. With the options it was made for.
    desk: Option<(Options, Desk)>,
    book: Option<(PathBuf, Option<Book>)>,
}

impl Searcher {
    pub(crate) fn new(output: Arc<Output>) -> Self {
        Self { output, engine: None, desk: None, book: None }
    }

    pub(crate) fn run(&mut self, job: Job) {
        match job {
            Job::Ready(options) => {
                // A book that failed is tried again, as a model is.
                self.book.take_if(|(_, book)| book.is_none());
                if let Err(cause) =
                    self.prepare(&options).and_then(|()| self.prepare_desk(&options))
                {
                    self.output.error(cause);
                }
                self.output.send("readyok");
            }
            Job::NewGame => self.engine.iter_mut().for_each(|(_, engine)| engine.clear()),
            Job::Go(request) => self.answer(&request),
        }
    }

    fn answer(&mut self, request: &Request) {
        let search = AssertUnwindSafe(|| {
            let position = request
                .position
                .as_ref()
                .ok_or("the last position was refused, so there is none to search")?;
            if request.go.mate {
                Ok(self.solve(request, position))
            } else {
                self.search(request, position)
            }
        });
        let answer = catch_unwind(search).unwrap_or_else(|_| {
            (self.engine, self.desk) = (None, None);
            Err("the search failed, which is a bug; please report this position".into())
        });
        let answer = answer.unwrap_or_else(|cause| {
            self.output.error(cause);
            if request.go.mate { "checkmate timeout" } else { "bestmove resign" }.into()
        });
        let _ = request.release.recv();
        request.answered.store(true, SeqCst);
        self.output.send(&answer);
    }

    /// Loads whatever `options` have changed, and a book that was edited. Otherwise it costs nothing.
    fn prepare(&mut self, options: &Options) -> Result<(), nn::Error> {
        let book = options.path("BookFile");
        self.engine.take_if(|(loader, _)| !loader.suits(options));
        self.book.take_if(|(path, opened)| {
            Some(&*path) != book.as_ref() || opened.as_ref().is_some_and(Book::has_changed)
        });
        let book = if self.book.is_none() { book } else { None };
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
                if let Some(skipped) = book.as_ref().and_then(Book::skipped) {
                    output.error(skipped);
                }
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

    /// Once the engine is loaded: the desk, if the options ask for explanations.
    fn prepare_desk(&mut self, options: &Options) -> Result<(), nn::Error> {
        self.desk.take_if(|(made_for, _)| made_for != options);
        let Some(((loader, _), commentary)) = self.engine.as_ref().zip(Commentary::of(options))
        else {
            return Ok(());
        };
        self.desk.get_or_insert_with(|| {
            (options.clone(), loader.desk(options, options.settings().threads, DESK_SHARE))
        });
        if commentary.needs_gradients() {
            loader.network().differentiator().map(drop)
        } else {
            Ok(())
        }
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
        // A map that this model cannot give is reported when it is due, and does not stop the game.
        let _ = self.prepare_desk(&request.options);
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
        engine.configure(loader.settings(&request.options));
        let mut commentator =
            Commentary::of(&options).zip(self.desk.as_mut().map(|(_, desk)| desk));
        let (output, is_open_ended) =
            (&self.output, go.infinite && go.nodes.or(go.depth.map(u64::from)).is_none());
        let mut search = || match &mut commentator {
            Some(commentator) if is_open_ended => infinite::analyse(
                engine,
                position,
                &limits,
                control,
                &mut info,
                commentator,
                output,
            ),
            _ => {
                let report = engine.search(position, &limits, control, |report| {
                    output.send(&info.lines(report))
                })?;
                // While it ponders, nobody knows how much time there will be.
                let time = control.spare_time(position.move_number());
                let may_explain = !control.is_stopped() && (time.is_some() || !go.ponder);
                if may_explain && let Some((commentary, desk)) = &mut commentator {
                    commentary.send(desk, position, &report, time, Arc::clone(control), output);
                }
                Ok(report)
            }
        };
        let report = from_book.map_or_else(&mut search, Ok).map_err(|error| error.to_string())?;

        if options.is_on("MateStats") {
            self.output.data("mate_stats", report.mate_stats);
        }
        let lines = info.lines(&report);
        if request.release.try_recv().is_err_and(|error| error.is_empty()) {
            self.output.send(&lines);
        }
        Ok(format!("{lines}\n{}", info::best_move(&report, least)))
    }
}
