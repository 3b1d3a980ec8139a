//! From an engine's path and options to a process that is ready to search.

use std::path::PathBuf;

use engine::{Control, PlayerError};

use super::handshake::{self, UsiReply};
use super::process::Process;

/// How an outside engine is started.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Launch {
    pub path: PathBuf,
    /// Set first, but only those that the engine declares.
    pub suggested: Vec<(String, String)>,
    /// The user's options for it.
    pub options: Vec<(String, String)>,
}

/// An engine that has said `readyok`.
pub(crate) struct Running {
    pub process: Process,
    pub name: String,
    /// Multiplies its centipawns, to bring them to the usual scale.
    pub centipawn_factor: f32,
    reply: UsiReply,
}

impl Launch {
    /// Starts the program in its own folder, and waits until it is ready or `cancel` is stopped.
    /// What it says meanwhile goes to `tell`.
    pub(crate) fn start(
        &self,
        tell: &dyn Fn(&str),
        cancel: &Control,
    ) -> Result<Running, PlayerError> {
        let path = self.path.display();
        let mut process = Process::spawn(&self.path)
            .map_err(|error| PlayerError::OutsideEngine(format!("{path}: {error}")))?;
        let reply = match UsiReply::ask(&mut process) {
            Ok(reply) => reply,
            Err(cause) => return Err(failure(&path.to_string(), process, &cause)),
        };
        let running = Running {
            process,
            name: reply.name.clone().unwrap_or_else(|| path.to_string()),
            centipawn_factor: reply.centipawn_factor(&self.options),
            reply,
        };
        for (name, value) in &self.suggested {
            running.suggest(name, value);
        }
        for (name, value) in &self.options {
            running.set_option(name, value);
        }
        running.get_ready(tell, cancel)
    }
}

fn failure(name: &str, process: Process, cause: &str) -> PlayerError {
    PlayerError::OutsideEngine(format!("the engine {name} {}", process.kill(cause)))
}

impl Running {
    fn set_option(&self, name: &str, value: &str) {
        self.process
            .send(format!("setoption name {name} value {value}").replace(['\r', '\n'], " "));
    }

    /// Sets an option, if the engine has it.
    pub(crate) fn suggest(&self, name: &str, value: &str) {
        if let Some(declared) = self.reply.spelling_of(name) {
            self.set_option(declared, value);
        }
    }

    /// Sends `isready`, and waits for the answer.
    pub(crate) fn get_ready(
        mut self,
        tell: &dyn Fn(&str),
        cancel: &Control,
    ) -> Result<Self, PlayerError> {
        match handshake::wait_until_ready(&mut self.process, &self.name, tell, cancel) {
            Ok(()) => Ok(self),
            Err(cause) => Err(self.kill_with_error(&cause)),
        }
    }

    /// Ends an engine that has failed, since a late answer would be taken for the next position's.
    pub(crate) fn kill_with_error(self, cause: &str) -> PlayerError {
        failure(&self.name, self.process, cause)
    }
}
