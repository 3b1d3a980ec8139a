//! The conversation with a host. It never blocks on a search.

use std::io::{BufRead, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Sender, select};
use engine::Control;
use shogi::text::Lines;
use shogi::{Color, Position};

use crate::Options;
use crate::command::{Command, Go};
use crate::commentary::explanation_time;
use crate::output::{Encoding, Output};
use crate::searcher::{GoJob, Job, Searcher};

/// How long the last answers may take once the host has said `quit`.
const MAX_TIME_AFTER_QUIT: Duration = Duration::from_secs(3);

/// The latest `go`.
struct Running {
    go: Go,
    turn: Color,
    control: Arc<Control>,
    answered: Arc<AtomicBool>,
    /// Dropped to let the answer out.
    hold: Option<Sender<()>>,
}

struct Session {
    output: Arc<Output>,
    jobs: Sender<Job>,
    options: Options,
    position: Option<Position>,
    running: Option<Running>,
}

/// Speaks USI until `quit`, the end of `input`, or a failure to write. A thread may still be
/// blocked on `input` afterwards, so the process should then exit.
pub fn run(input: impl BufRead + Send + 'static, output: impl Write + Send + 'static) {
    let (closed_sender, closed) = channel::bounded(1);
    let output = Arc::new(Output::new(output, closed_sender));
    let (line_sender, lines) = channel::bounded(64);
    std::thread::spawn(move || Lines::new(input).try_for_each(|line| line_sender.send(line)));

    let (jobs, queue) = channel::unbounded();
    let (finished_sender, finished) = channel::bounded::<()>(0);
    let mut searcher = Searcher::new(Arc::clone(&output));
    std::thread::spawn(move || {
        queue.iter().for_each(|job| searcher.run(job));
        drop(finished_sender);
    });

    let mut session = Session {
        output,
        jobs,
        options: Options::for_host(),
        position: Some(Position::start()),
        running: None,
    };
    while let Some(line) = select! { recv(lines) -> line => line.ok(), recv(closed) -> _ => None } {
        log::debug!("< {line:?}");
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
    drop(session);
    let _ = finished.recv_timeout(MAX_TIME_AFTER_QUIT);
}

impl Session {
    fn handle(&mut self, command: Command) {
        match command {
            Command::Usi => {
                let name = format!(
                    "id name Kansosen {}\nid author the Kansosen developers",
                    env!("CARGO_PKG_VERSION")
                );
                let reply: Vec<String> = [name]
                    .into_iter()
                    .chain(Options::declarations())
                    .chain(["usiok".into()])
                    .collect();
                self.output.send(&reply.join("\n"));
            }
            Command::IsReady if self.is_searching() => self.output.send("readyok"),
            Command::IsReady => self.queue(Job::Ready(Box::new(self.options.clone()))),
            Command::SetOption { name, value } => {
                self.options.set(name, value).unwrap_or_else(|error| self.output.error(error));
                self.output.set_encoding(Encoding::of(&self.options));
            }
            Command::NewGame => self.queue(Job::NewGame),
            Command::Position(text) => {
                self.position =
                    Position::parse(text).inspect_err(|error| self.output.error(error)).ok()
            }
            Command::Go(go) => self.go(go),
            Command::PonderHit(clocks) => self.ponder_hit(clocks),
            Command::Stop => self.stop(),
            Command::Malformed(cause) => self.output.error(cause),
            Command::Ignored | Command::Quit => {}
        }
    }

    fn queue(&self, job: Job) {
        let _ = self.jobs.send(job);
    }

    fn is_searching(&self) -> bool {
        self.running.as_ref().is_some_and(|running| !running.answered.load(SeqCst))
    }

    fn start_clock(&self, running: &Running, clocks: &Go) {
        if let Some(mut clock) = clocks.clock(running.turn, self.options.overhead()) {
            clock.afterwards = explanation_time(&self.options);
            running.control.start_clock(clock);
        }
    }

    fn go(&mut self, go: Go) {
        self.stop();
        if let Some(complaint) = &go.complaint {
            self.output.error(complaint);
        }
        let (hold, release) = channel::bounded(0);
        let running = Running {
            turn: self.position.as_ref().map_or(Color::Black, Position::turn),
            control: Arc::new(Control::new()),
            answered: Arc::default(),
            hold: ((go.infinite || go.ponder) && !go.mate).then_some(hold),
            go: go.clone(),
        };
        if !go.ponder {
            self.start_clock(&running, &go);
        }
        self.queue(Job::Go(Box::new(GoJob {
            go,
            position: self.position.clone(),
            options: self.options.clone(),
            control: Arc::clone(&running.control),
            received: Instant::now(),
            release,
            answered: Arc::clone(&running.answered),
        })));
        self.running = Some(running);
    }

    fn ponder_hit(&mut self, clocks: Go) {
        let Some(mut running) =
            self.running.take_if(|running| running.go.ponder && !running.go.infinite)
        else {
            return;
        };
        self.start_clock(&running, if clocks.has_clock() { &clocks } else { &running.go });
        running.go.ponder = false;
        running.hold = None;
        self.running = Some(running);
    }

    fn stop(&mut self) {
        if let Some(running) = self.running.take() {
            running.control.stop();
        }
    }
}
