//! A USI host for tests.
#![allow(dead_code, reason = "each test program uses a part of it")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Host {
    pub child: Child,
    lines: Receiver<String>,
}

impl Host {
    pub fn start() -> Self {
        let mut command = crate::isolated::command(env!("CARGO_BIN_EXE_kansosen"));
        let mut child = command
            .env_remove("ORT_DYLIB_PATH")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        let mut host = Self { child, lines };
        host.ask("usi", "usiok");
        host.ask("setoption name USI_Hash value 32\nisready", "readyok");
        host
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[lines.as_ref(), b"\r\n"].concat()).unwrap();
    }

    /// The next line, or `None` once the engine has exited.
    pub fn line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(mpsc::RecvTimeoutError::Timeout));
        line.inspect(|line| assert!(line.is_ascii(), "{line}")).ok()
    }

    /// Every line up to and including the first that starts with `last`.
    pub fn until(&mut self, last: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(self.line().unwrap_or_else(|| panic!("it exited after {lines:?}")));
        }
        lines
    }

    pub fn ask(&mut self, lines: impl AsRef<[u8]>, last: &str) -> Vec<String> {
        self.send(lines);
        self.until(last)
    }

    pub fn answer(&mut self, lines: impl AsRef<[u8]>, last: &str) -> String {
        self.ask(lines, last).pop().unwrap()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
