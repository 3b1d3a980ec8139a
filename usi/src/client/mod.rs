//! The other end of the protocol: an outside USI engine as the judge of positions.

mod handshake;
mod info_reader;
mod launch;
mod process;
mod tether;

use std::path::Path;
use std::time::{Duration, Instant};

use engine::{Control, Limits, Player, PlayerError, Report, Settings};
use shogi::Position;

pub(crate) use info_reader::InfoReader;
pub(crate) use launch::{Launch, Running};
pub(crate) use process::POLL_INTERVAL;
use process::tell_user;

/// About the speed of our own search on one core. It turns a limit on playouts into a time for the
/// outside engine, unless the user has given a number of nodes.
const PLAYOUTS_PER_SECOND: f64 = 8000.0;
const MIN_TIME: Duration = Duration::from_millis(20);
/// How long after `stop` an answer may take.
pub(crate) const MAX_WAIT_AFTER_STOP: Duration = Duration::from_secs(5);
/// A search by nodes is stopped once it is slower than this.
const MIN_NODES_PER_SECOND: u64 = 200;
/// How often its best line so far is reported.
const REPORT_INTERVAL: Duration = Duration::from_millis(250);
/// The options that turn a book on. We turn it off, since a book move has no real score.
const BOOK_SWITCHES: [&str; 2] = ["USI_OwnBook", "UseBook"];

/// What is asked for when only the clock, or a stop, is to end the search.
const UNLIMITED_NODES: u64 = 1 << 48;

/// An engine in another process, which is started again if it fails. What it says while it
/// loads goes to standard error.
pub struct OutsideEngine {
    launch: Launch,
    /// See [`OutsideEngine::start`].
    by_nodes: bool,
    name: String,
    /// `None` after a failure.
    running: Option<Running>,
    /// It has judged a position since it last failed.
    has_worked: bool,
}

/// The argument of `position`. Few engines take a pass, so the history starts after the last one.
pub(crate) fn position_argument(position: &Position) -> String {
    let mut start = position.clone();
    let mut moves = Vec::new();
    while let Some(mv) = start.last_move() {
        moves.push(mv.to_usi());
        start.undo();
    }
    moves.reverse();
    if moves.is_empty() {
        format!("sfen {}", start.sfen())
    } else {
        format!("sfen {} moves {}", start.sfen(), moves.join(" "))
    }
}

impl OutsideEngine {
    /// Starts the program in its own folder, sets `options`, and waits until it is ready.
    /// With `by_nodes`, it is given a search's limit on nodes as it is. Otherwise it thinks for as
    /// long as our search would take over so many.
    ///
    /// # Errors
    /// It cannot be started, or does not speak USI in time.
    pub fn start(
        path: &Path,
        options: &[(String, String)],
        by_nodes: bool,
    ) -> Result<Self, PlayerError> {
        let launch = Launch {
            path: path.to_owned(),
            suggested: BOOK_SWITCHES.map(|name| (name.into(), "false".into())).into(),
            options: options.to_vec(),
        };
        let running = launch.start(&tell_user, &Control::new())?;
        Ok(Self {
            launch,
            by_nodes,
            name: running.name.clone(),
            running: Some(running),
            has_worked: false,
        })
    }

    /// One search, in a new process if the last one failed.
    fn attempt(
        &mut self,
        position: &Position,
        nodes: u64,
        control: &Control,
        observe: &mut dyn FnMut(&Report),
    ) -> Result<Report, PlayerError> {
        let mut running = match self.running.take() {
            Some(running) => running,
            None => self.launch.start(&tell_user, control)?,
        };
        match self.search(&mut running, position, nodes, control, observe) {
            Ok(report) => {
                self.running = Some(running);
                self.has_worked = true;
                Ok(report)
            }
            Err(cause) => Err(running.kill_with_error(&cause)),
        }
    }

    fn search(
        &self,
        Running { process, centipawn_factor, .. }: &mut Running,
        position: &Position,
        nodes: u64,
        control: &Control,
        observe: &mut dyn FnMut(&Report),
    ) -> Result<Report, String> {
        let nodes = nodes.max(1);
        let started = Instant::now();
        process.send(format!("position {}", position_argument(position)));
        // Engines read clocks in their own ways, but all of them stop when told to.
        process.send(if self.by_nodes {
            format!("go nodes {nodes}")
        } else {
            "go infinite".into()
        });
        let time = if self.by_nodes {
            MAX_WAIT_AFTER_STOP.saturating_add(Duration::from_secs(nodes / MIN_NODES_PER_SECOND))
        } else {
            Duration::from_secs_f64(nodes as f64 / PLAYOUTS_PER_SECOND).max(MIN_TIME)
        };
        // A judge's clock is a fixed time, so the move number that `is_over` takes does not matter.
        let should_stop =
            || started.elapsed() >= time || (control.is_over(1) && started.elapsed() >= MIN_TIME);
        let mut reader = InfoReader::new(position, *centipawn_factor);
        let mut reported = started;
        let mut stopped = None;
        loop {
            if stopped.is_none() && should_stop() {
                process.send("stop");
                stopped = Some(Instant::now());
            }
            if stopped.is_some_and(|since| since.elapsed() > MAX_WAIT_AFTER_STOP) {
                return Err(format!(
                    "did not answer within {} seconds of `stop`",
                    MAX_WAIT_AFTER_STOP.as_secs()
                ));
            }
            if reported.elapsed() >= REPORT_INTERVAL
                && let Some(best) = reader.best_line()
            {
                observe(&Report::of_line(best));
                reported = Instant::now();
            }
            let Some(line) = process.receive(POLL_INTERVAL)? else { continue };
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") => reader.read(&line),
                Some("bestmove") => return reader.report(words.next().unwrap_or("")),
                _ => {}
            }
        }
    }
}

impl Player for OutsideEngine {
    fn name(&self) -> String {
        self.name.clone()
    }

    /// It has only the options that it was started with.
    fn configure(&mut self, _: Settings) {}

    fn new_game(&mut self) {
        if let Some(running) = &self.running {
            running.process.send("usinewgame");
        }
    }

    /// It ignores every limit but the nodes.
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        control: &Control,
        observe: &mut dyn FnMut(&Report),
    ) -> Result<Report, PlayerError> {
        let nodes = limits.nodes.unwrap_or(UNLIMITED_NODES);
        match self.attempt(position, nodes, control, observe) {
            // On Windows, Ctrl-C may reach the engine too.
            Err(_) if control.is_stopped() => Err(PlayerError::Stopped),
            // An engine that has never worked would only fail again.
            Err(error) if self.has_worked => {
                self.has_worked = false;
                tell_user(&format!("kansosen: starting the judge again, as {error}"));
                self.attempt(position, nodes, control, observe)
            }
            result => result,
        }
    }
}

#[test]
fn the_history_starts_after_the_last_pass() {
    let passed = Position::parse("startpos moves 7g7f pass 2g2f").unwrap();
    assert!(position_argument(&passed).ends_with("b - 3 moves 2g2f"));
}
