//! An outside engine's process: lines to it, lines from it, and how it ended.

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError, Sender};
use shogi::text::Lines;

use super::tether::{self, Tether};

pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(10);
const EXITED: &str = "exited";
/// How long it may take to exit.
const MAX_EXIT_TIME: Duration = Duration::from_millis(500);
/// The most characters of a message that are shown.
const MAX_MESSAGE_CHARS: usize = 400;

pub(crate) struct Process {
    child: Child,
    /// `None` once it has been used.
    tether: Option<Tether>,
    /// A thread writes them, so that an engine that does not read cannot block us.
    commands: Sender<String>,
    lines: Receiver<String>,
    /// Its latest message for a person. `usiok`, `readyok` and `bestmove` clear it.
    last_message: Option<String>,
    /// The last line of its standard error, once that is closed.
    last_error: Receiver<String>,
}

/// Shows the user a line, on standard error.
pub(super) fn tell_user(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// An engine's text, made safe for one line of a terminal.
fn printable(text: &str) -> String {
    let shown = text.trim().chars().take(MAX_MESSAGE_CHARS);
    shown.map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// What `line` says to a person: an `info string`, or text that is not USI.
pub(super) fn message_in(line: &str) -> Option<String> {
    let text = match line.split_whitespace().next()? {
        "info" => line.split_once(" string ")?.1,
        "id" | "option" | "usiok" | "readyok" | "bestmove" => return None,
        _ => line,
    };
    Some(printable(text))
}

impl Process {
    /// Starts the program in its own folder.
    pub(super) fn spawn(path: &Path) -> io::Result<Self> {
        // A bare name that is no file here is left for the system to find.
        let program = std::path::absolute(path).ok().filter(|program| program.exists());
        let mut command = Command::new(program.as_deref().unwrap_or(path));
        if let Some(folder) = program.as_deref().and_then(Path::parent) {
            command.current_dir(folder);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, tether) = tether::spawn(&mut command)?;

        let mut input = child.stdin.take().expect("piped");
        let (commands, unsent) = channel::unbounded::<String>();
        std::thread::spawn(move || {
            unsent.iter().try_for_each(|line| input.write_all(format!("{line}\n").as_bytes()))
        });
        let output = child.stdout.take().expect("piped");
        let (line_sender, lines) = channel::bounded(1024);
        std::thread::spawn(move || {
            Lines::new(BufReader::new(output)).flatten().try_for_each(|line| line_sender.send(line))
        });
        let errors = child.stderr.take().expect("piped");
        let (error_sender, last_error) = channel::bounded(1);
        std::thread::spawn(move || {
            let lines = Lines::new(BufReader::new(errors)).flatten();
            lines
                .filter(|line| !line.trim().is_empty())
                .last()
                .map(|line| error_sender.send(printable(&line)))
        });
        Ok(Self { child, tether: Some(tether), commands, lines, last_message: None, last_error })
    }

    pub(crate) fn send(&self, line: impl Into<String>) {
        let line = line.into();
        log::debug!("judge < {line}");
        let _ = self.commands.send(line);
    }

    /// The next line, or `None` if none comes within `time`. It is an error if the engine has exited.
    pub(crate) fn receive(&mut self, time: Duration) -> Result<Option<String>, String> {
        let line = match self.lines.recv_timeout(time) {
            Ok(line) => line.trim().to_owned(),
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(EXITED.into()),
        };
        log::debug!("judge > {line}");
        if matches!(line.split_whitespace().next(), Some("usiok" | "readyok" | "bestmove")) {
            self.last_message = None;
        } else if let Some(message) = message_in(&line) {
            self.last_message = Some(message);
        }
        Ok(Some(line))
    }

    /// Ends a process that failed. Returns `cause`, followed by the engine's last message and the
    /// last line of its standard error.
    pub(super) fn kill(mut self, cause: &str) -> String {
        // The status is waited for here, and not in `receive`, where a clock may be running.
        let cause = match (cause == EXITED).then(|| self.wait()).flatten() {
            Some(status) if !status.success() => format!("{EXITED} ({status})"),
            _ => cause.into(),
        };
        self.tether = None;
        let last_error = self.last_error.recv_timeout(MAX_EXIT_TIME).ok();
        let words: Vec<String> = self.last_message.take().into_iter().chain(last_error).collect();
        if words.is_empty() {
            cause
        } else {
            format!("{cause}; it last said: {}", words.join("; "))
        }
    }

    /// Its exit status, if it exits within [`MAX_EXIT_TIME`].
    fn wait(&mut self) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if started.elapsed() < MAX_EXIT_TIME => std::thread::sleep(POLL_INTERVAL),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        self.wait();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
