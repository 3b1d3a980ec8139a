//! The other end of the protocol: an outside USI engine as the judge of positions.

mod findings;

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};
use engine::Control;
use extensions::{Analyst, Assessment, Error};
use shogi::Position;
use shogi::text::{Lines, excerpt};

use findings::Findings;

/// With no node count from the user, it thinks for as long as our search would on one core.
const PLAYOUTS_A_SECOND: f64 = 8000.0;
const LEAST_TIME: Duration = Duration::from_millis(20);
const GREETING: Duration = Duration::from_secs(10);
/// Loading a large network takes minutes, but then the engine says so now and again.
const LOADING: Duration = Duration::from_secs(45);
const LONGEST_LOADING: Duration = Duration::from_secs(1200);
/// How long after `stop` an answer may take.
const PATIENCE: Duration = Duration::from_secs(5);
/// A search by nodes is stopped once it is slower than this.
const LEAST_NODES_A_SECOND: u64 = 200;
const POLL: Duration = Duration::from_millis(10);

/// An engine in another process.
pub struct OutsideEngine {
    name: String,
    child: Child,
    /// A thread writes them, so that an engine that does not read cannot block us.
    commands: Sender<String>,
    lines: Receiver<String>,
    by_nodes: bool,
}

/// The argument of `position`. Few engines take a pass, so the history starts after the last one.
fn describe(position: &Position) -> String {
    let (mut start, mut moves) = (position.clone(), Vec::new());
    while let Some(mv) = start.last_move() {
        moves.push(mv.to_usi());
        start.undo();
    }
    moves.extend((!moves.is_empty()).then(|| "moves".to_owned()));
    moves.push(format!("sfen {}", start.sfen()));
    moves.into_iter().rev().collect::<Vec<_>>().join(" ")
}

impl OutsideEngine {
    /// Starts the program in its own folder, sets `options`, and waits until it is ready.
    /// With `by_nodes`, efforts are sent as node counts rather than as times.
    ///
    /// # Errors
    /// It cannot be started, or does not speak USI in time.
    pub fn start(path: &Path, options: &[(String, String)], by_nodes: bool) -> Result<Self, Error> {
        // A bare name that is no file here is left for the system to find.
        let program = std::path::absolute(path).ok().filter(|program| program.exists());
        let mut command = Command::new(program.as_deref().unwrap_or(path));
        program
            .as_deref()
            .and_then(Path::parent)
            .into_iter()
            .for_each(|folder| _ = command.current_dir(folder));
        let spawned =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child =
            spawned.map_err(|error| Error::Judge(format!("{}: {error}", path.display())))?;
        let (mut input, output) =
            (child.stdin.take().expect("piped"), child.stdout.take().expect("piped"));
        let ((commands, unsent), (heard, lines)) =
            (channel::unbounded::<String>(), channel::bounded(1024));
        std::thread::spawn(move || {
            unsent.iter().try_for_each(|line| input.write_all(format!("{line}\n").as_bytes()))
        });
        std::thread::spawn(move || {
            Lines::new(BufReader::new(output)).flatten().try_for_each(|line| heard.send(line))
        });
        let mut engine =
            Self { name: path.display().to_string(), child, commands, lines, by_nodes };
        engine.greet(options).map_err(|cause| engine.failed(&cause))?;
        Ok(engine)
    }

    fn failed(&self, cause: &str) -> Error {
        Error::Judge(format!("the engine {} {cause}", self.name))
    }

    fn send(&self, line: impl Into<String>) {
        let _ = self.commands.send(line.into());
    }

    /// The next line, or `None` after `time`.
    fn receive(&self, time: Duration) -> Result<Option<String>, String> {
        match self.lines.recv_timeout(time) {
            Err(RecvTimeoutError::Disconnected) => Err("exited".into()),
            line => Ok(line.ok().map(|line| line.trim().to_owned())),
        }
    }

    /// Shows `each` the lines before `last`.
    fn wait_for(
        &self,
        last: &str,
        silence: Duration,
        longest: Duration,
        mut each: impl FnMut(&str),
    ) -> Result<(), String> {
        let started = Instant::now();
        loop {
            match self.receive(silence)?.filter(|_| started.elapsed() < longest) {
                Some(line) if line == last => return Ok(()),
                Some(line) => each(&line),
                None => {
                    return Err(format!(
                        "did not say {last} in {} seconds",
                        started.elapsed().as_secs()
                    ));
                }
            }
        }
    }

    fn greet(&mut self, options: &[(String, String)]) -> Result<(), String> {
        let (mut name, mut has_book) = (None, false);
        self.send("usi");
        self.wait_for("usiok", GREETING, GREETING, |line| {
            name = line.strip_prefix("id name ").map(excerpt).or(name.take());
            has_book |= line.starts_with("option name USI_OwnBook ");
        })?;
        self.name = name.unwrap_or_else(|| self.name.clone());
        // A book move has no score worth the name.
        let no_book = has_book.then_some(("USI_OwnBook", "false"));
        for (name, value) in
            no_book.into_iter().chain(options.iter().map(|(name, value)| (&**name, &**value)))
        {
            self.send(format!("setoption name {name} value {value}").replace(['\r', '\n'], " "));
        }
        self.send("isready");
        self.wait_for("readyok", LOADING, LONGEST_LOADING, |_| {})?;
        self.send("usinewgame");
        Ok(())
    }

    fn search(
        &self,
        position: &Position,
        effort: u64,
        control: &Control,
    ) -> Result<Assessment, String> {
        let (effort, started) = (effort.max(1), Instant::now());
        self.send(format!("position {}", describe(position)));
        // Engines read clocks in their own ways, but all of them stop when told to.
        self.send(if self.by_nodes { format!("go nodes {effort}") } else { "go infinite".into() });
        let time = match self.by_nodes {
            true => PATIENCE.saturating_add(Duration::from_secs(effort / LEAST_NODES_A_SECOND)),
            false => Duration::from_secs_f64(effort as f64 / PLAYOUTS_A_SECOND).max(LEAST_TIME),
        };
        let (mut findings, mut stopped) = (Findings::default(), None);
        loop {
            if stopped.is_none()
                && (started.elapsed() >= time
                    || control.is_over(1) && started.elapsed() >= LEAST_TIME)
            {
                self.send("stop");
                stopped = Some(Instant::now());
            }
            if stopped.is_some_and(|since| since.elapsed() > PATIENCE) {
                return Err(format!(
                    "did not answer within {} seconds of `stop`",
                    PATIENCE.as_secs()
                ));
            }
            let Some(line) = self.receive(POLL)? else { continue };
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") => findings.read(&line),
                Some("bestmove") => return findings.conclude(position, words.next().unwrap_or("")),
                _ => {}
            }
        }
    }
}

impl Analyst for OutsideEngine {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn assess(
        &mut self,
        position: &Position,
        playouts: u64,
        control: &Control,
    ) -> Result<Assessment, Error> {
        if shogi::Color::iter().any(|color| position.king(color).is_none()) {
            return Err(Error::Input(
                "an outside engine can only judge positions with both kings".into(),
            ));
        }
        self.search(position, playouts, control).map_err(|cause| {
            // Whatever it says later would be taken for the next position's.
            let _ = self.child.kill();
            self.failed(&cause)
        })
    }
}

impl Drop for OutsideEngine {
    fn drop(&mut self) {
        self.send("quit");
        let started = Instant::now();
        while started.elapsed() < Duration::from_millis(500)
            && matches!(self.child.try_wait(), Ok(None))
        {
            std::thread::sleep(POLL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_history_starts_after_the_last_pass() {
    let passed = Position::parse("startpos moves 7g7f pass 2g2f").unwrap();
    assert!(describe(&passed).ends_with("b - 3 moves 2g2f"));
}
