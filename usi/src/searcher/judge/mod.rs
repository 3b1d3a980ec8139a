//! The option `Judge`: another engine answers each `go`. This file keeps that engine alive, and
//! `relay.rs` passes one search through.

mod answer;
mod relay;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use engine::{Control, PlayerError};

use super::job::GoJob;
use crate::client::{Launch, POLL_INTERVAL, Running};
use crate::commentary::Stage;
use crate::output::Output;
use relay::{Outcome, Relay};

/// An engine that fails so often at one `go` would only fail again.
const MAX_ATTEMPTS: usize = 2;

pub(super) struct Judge {
    pub(super) launch: Launch,
    output: Arc<Output>,
    state: State,
    /// It has been ready at some time, so its path and options are right.
    has_started: bool,
    /// It has yet to answer a search that it was too late for.
    owes_answer: bool,
    /// Stopped when it is no longer wanted.
    cancel: Arc<Control>,
}

enum State {
    /// A thread is starting it, so that a game can go on meanwhile.
    Loading(Receiver<Result<Running, PlayerError>>),
    Ready(Running),
    Down,
}

impl Drop for Judge {
    fn drop(&mut self) {
        self.cancel.stop();
    }
}

impl Judge {
    pub(super) fn new(launch: Launch, output: Arc<Output>) -> Self {
        let cancel = Arc::default();
        Self { launch, output, state: State::Down, has_started: false, owes_answer: false, cancel }
    }

    /// Starts the engine on another thread. First it ends one that has `failed` for some cause,
    /// which takes longer than a clock that is running out allows.
    fn start(&mut self, failed: Option<(Running, String)>) {
        let (launch, output) = (self.launch.clone(), Arc::clone(&self.output));
        let (cancel, (sender, started)) = (Arc::clone(&self.cancel), channel::bounded(1));
        std::thread::spawn(move || {
            if let Some((running, cause)) = failed {
                report_restart(&output, &running.kill_with_error(&cause));
            }
            let _ = sender.send(launch.start(&|message| output.message(message), &cancel));
        });
        self.state = State::Loading(started);
        self.owes_answer = false;
    }

    /// Takes the engine, starting it if need be. `None` if it is still loading when `gives_up`.
    fn take_running(
        &mut self,
        gives_up: &dyn Fn() -> bool,
    ) -> Result<Option<Running>, PlayerError> {
        loop {
            match std::mem::replace(&mut self.state, State::Down) {
                State::Ready(running) => return Ok(Some(running)),
                State::Down => self.start(None),
                State::Loading(started) => match started.recv_timeout(POLL_INTERVAL) {
                    Ok(running) => {
                        self.state = State::Ready(running?);
                        self.has_started = true;
                    }
                    Err(RecvTimeoutError::Disconnected) => return Err(PlayerError::Stopped),
                    Err(RecvTimeoutError::Timeout) => {
                        self.state = State::Loading(started);
                        if gives_up() {
                            return Ok(None);
                        }
                    }
                },
            }
        }
    }

    /// Waits until it has loaded, or passes `isready` on if it had.
    pub(super) fn get_ready(&mut self) -> Result<(), PlayerError> {
        if let State::Ready(_) = self.state
            && let Some(running) = self.take_running(&|| false)?
        {
            match running.get_ready(&|message| self.output.message(message), &self.cancel) {
                Ok(running) => self.state = State::Ready(running),
                Err(error) => report_restart(&self.output, &error),
            }
            self.owes_answer = false;
        }
        self.state = self.take_running(&|| false)?.map_or(State::Down, State::Ready);
        Ok(())
    }

    /// Passes a command that has no answer on, if the engine is there to take it.
    pub(super) fn tell(&self, command: &str) {
        if let State::Ready(running) = &self.state {
            running.process.send(command);
        }
    }

    /// The line that answers `job`. `None` if our own search has to stand in; the host has then
    /// been told why.
    ///
    /// # Errors
    /// It has never started.
    pub(super) fn answer(
        &mut self,
        job: &GoJob,
        stage: &Stage,
    ) -> Result<Option<String>, PlayerError> {
        let output = Arc::clone(&self.output);
        for attempt in 0..MAX_ATTEMPTS {
            if attempt > 0 && has_waited_enough(job) {
                break;
            }
            let mut running = match self.take_running(&|| has_waited_enough(job)) {
                Ok(Some(running)) => running,
                Ok(None) => break,
                Err(error) if !self.has_started => return Err(error),
                Err(error) => {
                    self.output.error(error);
                    break;
                }
            };
            let mut relay = Relay::new(job, stage, &output, running.centipawn_factor);
            match relay.run(&mut running, self.owes_answer) {
                Ok(Outcome { answer, owes_answer }) => {
                    (self.state, self.owes_answer) = (State::Ready(running), owes_answer);
                    if answer.is_some() {
                        return Ok(answer);
                    }
                    break;
                }
                Err(cause) => {
                    self.start(Some((running, cause)));
                    // With no time for another search, its best move so far beats any of ours.
                    if has_waited_enough(job)
                        && let Some(answer) = relay.answer_so_far()
                    {
                        return Ok(Some(answer));
                    }
                }
            }
        }
        self.output.message("the judge has no answer, so Kansosen gives its own");
        Ok(None)
    }
}

fn report_restart(output: &Output, error: &PlayerError) {
    output.error(format!("{error}; starting it again"));
}

/// Whether the host has said `stop`, or half of this move's time has gone.
fn has_waited_enough(job: &GoJob) -> bool {
    let move_number = job.position.as_ref().map_or(1, shogi::Position::move_number);
    let limit = job.go.move_time.map(|time| job.received + time);
    let left = |end: Instant| end.saturating_duration_since(Instant::now());
    let left = job.control.deadline(move_number).or(limit).map_or(Duration::MAX, left);
    job.control.is_stopped() || left <= job.received.elapsed()
}
