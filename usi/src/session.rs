//! The conversation with a host. It never blocks on a search.

use std::io::{BufRead, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Sender, select};
use engine::Control;
use shogi::text::Lines;
use shogi::{Color, Position};

use crate::command::{Command, Go};
use crate::commentary::explanation_time;
use crate::output::{Encoding, Output};
use crate::searcher::{GoJob, Job, Searcher};
use crate::{Options, StartSpectator, log_file};

/// How long the last answers may take once the host has said `quit`.
const MAX_TIME_AFTER_QUIT: Duration = Duration::from_secs(3);

/// The latest `go`, until it is stopped. It may have been answered already.
struct LatestGo {
    go: Go,
    turn: Color,
    control: Arc<Control>,
    /// The other end of [`GoJob::answered`].
    answered: Arc<AtomicBool>,
    /// The other end of [`GoJob::ponder_hit`].
    ponder_hit: Arc<OnceLock<String>>,
    /// `go ponder` and `go infinite` must not answer early. The searcher holds its answer back
    /// until this sender is dropped; nothing is ever sent on it.
    hold: Option<Sender<()>>,
}

struct Session {
    output: Arc<Output>,
    jobs: Sender<Job>,
    options: Options,
    /// `None` after a position was refused.
    position: Option<Position>,
    latest_go: Option<LatestGo>,
}

/// Speaks USI until `quit`, the end of `input`, or a failure to write. A thread may still be
/// blocked on `input` afterwards, so the process should then exit.
pub fn run(
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
    start_spectator: StartSpectator,
) {
    let (closed_sender, closed) = channel::bounded(1);
    let output = Arc::new(Output::new(output, closed_sender));
    let (line_sender, lines) = channel::bounded(64);
    std::thread::spawn(move || Lines::new(input).try_for_each(|line| line_sender.send(line)));

    let (jobs, queue) = channel::unbounded();
    let (finished_sender, finished) = channel::bounded::<()>(0);
    let mut searcher = Searcher::new(Arc::clone(&output), start_spectator);
    std::thread::spawn(move || {
        for job in queue {
            searcher.run(job);
        }
        searcher.finish();
        drop(finished_sender);
    });

    let mut session = Session {
        output,
        jobs,
        options: Options::for_host(),
        position: Some(Position::start()),
        latest_go: None,
    };
    while let Some(line) = select! { recv(lines) -> line => line.ok(), recv(closed) -> _ => None } {
        line.iter().for_each(|line| log::debug!("< {line}"));
        match line.as_deref().map(Command::parse) {
            Ok(Command::Quit) => break,
            Ok(command) => session.handle(command),
            Err(too_long) => {
                // It may have been a position, and the one before it is no longer the host's.
                session.position = None;
                session.output.error(too_long);
            }
        }
    }
    session.stop();
    // Dropping the session closes the queue, so the searcher ends once it has answered every job.
    drop(session);
    let _ = finished.recv_timeout(MAX_TIME_AFTER_QUIT);
}

fn reply_to_usi() -> String {
    let mut lines = vec![
        format!("id name Kansosen {}", env!("CARGO_PKG_VERSION")),
        "id author the Kansosen developers".into(),
    ];
    lines.extend(Options::declarations());
    lines.push("usiok".into());
    lines.join("\n")
}

impl Session {
    fn handle(&mut self, command: Command) {
        match command {
            Command::Usi => self.output.send(&reply_to_usi()),
            Command::IsReady if self.is_searching() => self.output.send("readyok"),
            Command::IsReady => self.queue(Job::Ready(Box::new(self.options.clone()))),
            Command::SetOption { name, value } => self.set_option(name, value),
            Command::NewGame => self.queue(Job::NewGame),
            Command::Position(text) => {
                self.position =
                    Position::parse(text).inspect_err(|error| self.output.error(error)).ok()
            }
            Command::Go(go) => self.go(go),
            Command::PonderHit(clocks) => self.ponder_hit(clocks),
            Command::Stop => self.stop(),
            Command::GameOver(result) => {
                self.stop();
                self.queue(Job::GameOver(result.into()));
            }
            Command::Malformed(cause) => self.output.error(cause),
            Command::Ignored | Command::Quit => {}
        }
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let old_log = self.options.log_path();
        if let Err(error) = self.options.set(name, value) {
            self.output.error(error);
        }
        self.output.set_encoding(Encoding::of(&self.options));
        let log = self.options.log_path();
        if log != old_log
            && let Err(error) = log_file::switch_to(log.as_deref())
        {
            self.output.error(format!("LogFile: {}: {error}", log.unwrap_or_default().display()));
        }
    }

    fn queue(&self, job: Job) {
        let _ = self.jobs.send(job);
    }

    fn is_searching(&self) -> bool {
        self.latest_go.as_ref().is_some_and(|latest_go| !latest_go.answered.load(SeqCst))
    }

    /// `clocks` are the arguments of the `go`, or of the `ponderhit` that followed it.
    fn start_clock(&self, latest_go: &LatestGo, clocks: &Go) {
        if let Some(mut clock) = clocks.clock(latest_go.turn, self.options.overhead()) {
            clock.afterwards = explanation_time(&self.options);
            latest_go.control.start_clock(clock);
        }
    }

    fn go(&mut self, go: Go) {
        self.stop();
        if let Some(error) = &go.argument_error {
            self.output.error(error);
        }
        let (hold, release) = channel::bounded(0);
        let latest_go = LatestGo {
            turn: self.position.as_ref().map_or(Color::Black, Position::turn),
            control: Arc::new(Control::new()),
            answered: Arc::default(),
            ponder_hit: Arc::default(),
            hold: ((go.infinite || go.ponder) && !go.mate).then_some(hold),
            go: go.clone(),
        };
        if !go.ponder {
            self.start_clock(&latest_go, &go);
        }
        self.queue(Job::Go(Box::new(GoJob {
            go,
            position: self.position.clone(),
            options: self.options.clone(),
            control: Arc::clone(&latest_go.control),
            received: Instant::now(),
            release,
            ponder_hit: Arc::clone(&latest_go.ponder_hit),
            answered: Arc::clone(&latest_go.answered),
        })));
        self.latest_go = Some(latest_go);
    }

    fn ponder_hit(&mut self, clocks: Go) {
        let Some(mut latest_go) =
            self.latest_go.take_if(|latest_go| latest_go.go.ponder && !latest_go.go.infinite)
        else {
            return;
        };
        self.start_clock(&latest_go, if clocks.has_clock() { &clocks } else { &latest_go.go });
        let _ = latest_go.ponder_hit.set(clocks.text);
        latest_go.go.ponder = false;
        latest_go.hold = None;
        self.latest_go = Some(latest_go);
    }

    /// Stops the search, and lets its answer out if it was held back.
    fn stop(&mut self) {
        if let Some(latest_go) = self.latest_go.take() {
            latest_go.control.stop();
        }
    }
}
