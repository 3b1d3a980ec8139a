//! One `go`, passed to the judge, and its lines passed back.

use std::time::{Duration, Instant};

use engine::Report;
use shogi::Position;

use super::answer;
use crate::client::{InfoReader, MAX_WAIT_AFTER_STOP, POLL_INTERVAL, Running, position_argument};
use crate::commentary::Stage;
use crate::output::Output;
use crate::searcher::job::GoJob;

/// A round of lines is sent after this long, even if the engine never pauses.
const MAX_ROUND_TIME: Duration = Duration::from_millis(100);
/// So long before the clock runs out, less `MoveOverhead`, the engine is told to stop; and then
/// given up on, which leaves a moment for our own search.
const STOP_BEFORE: Duration = Duration::from_millis(50);
const GIVE_UP_BEFORE: Duration = Duration::from_millis(20);

/// How a search ended, if the engine did not fail.
pub(super) struct Outcome {
    /// `None` if it has none that the host could use.
    pub answer: Option<String>,
    /// The clock ran out before it answered.
    pub owes_answer: bool,
}

pub(super) struct Relay<'a> {
    job: &'a GoJob,
    position: &'a Position,
    stage: &'a Stage<'a>,
    output: &'a Output,
    reader: InfoReader<'a>,
    /// Principal variations that wait for the rest of their round, and when the first came.
    round: Option<(String, Instant)>,
}

impl<'a> Relay<'a> {
    pub(super) fn new(
        job: &'a GoJob,
        stage: &'a Stage,
        output: &'a Output,
        centipawn_factor: f32,
    ) -> Self {
        let position = stage.position();
        let reader = InfoReader::new(position, centipawn_factor);
        Self { job, position, stage, output, reader, round: None }
    }

    /// The error says how the engine failed. If it `owes_answer` to an earlier `go`, that is
    /// thrown away first.
    pub(super) fn run(
        &mut self,
        running: &mut Running,
        owes_answer: bool,
    ) -> Result<Outcome, String> {
        if owes_answer && !self.discard_old_answer(running)? {
            return Ok(Outcome { answer: None, owes_answer: true });
        }
        let GoJob { go, options, control, .. } = self.job;
        for (name, value) in options.passed_to_judge_at_go() {
            running.suggest(name, &value);
        }
        running.process.send(format!("position {}", position_argument(self.position)));
        running.process.send(format!("go {}", go.text).trim());

        let mut is_pondering = go.ponder;
        let mut stopped: Option<Instant> = None;
        loop {
            if is_pondering && let Some(clocks) = self.job.ponder_hit.get() {
                running.process.send(format!("ponderhit {clocks}").trim());
                is_pondering = false;
            }
            if stopped.is_none() && (control.is_stopped() || self.has_less_than(STOP_BEFORE)) {
                running.process.send("stop");
                self.stage.end_commentary();
                stopped = Some(Instant::now());
            }
            if let Some(since) = stopped {
                fail_if_silent(since)?;
                if self.has_less_than(GIVE_UP_BEFORE) && since.elapsed() > POLL_INTERVAL {
                    return Ok(Outcome { answer: self.answer_so_far(), owes_answer: true });
                }
            }
            let line = running.process.receive(POLL_INTERVAL)?;
            if let Some(outcome) = self.take(line.as_deref().unwrap_or(""), &running.name)? {
                return Ok(outcome);
            }
        }
    }

    /// The answer that its latest lines point to.
    pub(super) fn answer_so_far(&mut self) -> Option<String> {
        self.send_round();
        let best = self.reader.best_line().filter(|_| !self.job.go.mate)?;
        Some(format!("bestmove {}", best.moves[0]))
    }

    /// Whether the clock, less `MoveOverhead`, runs out within `time`.
    fn has_less_than(&self, time: Duration) -> bool {
        self.job.control.last_moment().is_some_and(|end| Instant::now() + time >= end)
    }

    /// Returns whether the old answer came while there was time.
    fn discard_old_answer(&self, running: &mut Running) -> Result<bool, String> {
        let since = Instant::now();
        while !self.has_less_than(STOP_BEFORE) {
            fail_if_silent(since)?;
            let line = running.process.receive(POLL_INTERVAL)?.unwrap_or_default();
            if line.starts_with("bestmove") || line.starts_with("checkmate") {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Handles a line from the engine `name`, which is empty if it has paused.
    fn take(&mut self, line: &str, name: &str) -> Result<Option<Outcome>, String> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let is_info = words.first() == Some(&"info");
        if is_info {
            self.reader.read(line);
        }
        if is_info && words.iter().take_while(|&&word| word != "string").any(|&word| word == "pv") {
            let (lines, since) = self.round.get_or_insert_with(|| (String::new(), Instant::now()));
            *lines += &format!("{line}\n");
            if since.elapsed() < MAX_ROUND_TIME {
                return Ok(None);
            }
            self.send_round();
            return Ok(None);
        }
        self.send_round();
        let GoJob { go, options, .. } = self.job;
        let answer = match words[..] {
            [] => return Ok(None),
            ["checkmate", ref rest @ ..] if go.mate => {
                Some(answer::checkmate(self.position, rest)?)
            }
            // An engine that is no mate solver answers so.
            ["bestmove", ..] if go.mate => None,
            ["bestmove", ref rest @ ..] => {
                let answer = answer::best_move(self.position, options.entering_king, rest)?;
                // In an analysis the user reads the lines, which may end on another move.
                if !go.infinite {
                    self.stage.settle_on(self.reader.report(rest[0]).ok().map(Into::into));
                }
                Some(answer)
            }
            ["checkmate", ..] => return Err("answered `checkmate` when asked for a move".into()),
            _ if is_info => {
                self.output.pass_on(line);
                return Ok(None);
            }
            _ => {
                self.output.message(&format!("{name}: {}", shogi::text::excerpt(line)));
                return Ok(None);
            }
        };
        Ok(Some(Outcome { answer, owes_answer: false }))
    }

    fn send_round(&mut self) {
        if let Some((lines, _)) = self.round.take() {
            let best = self.reader.best_line().filter(|_| !self.job.go.mate);
            self.stage.show(lines.trim_end().into(), best.map(|line| Report::of_line(line).into()));
        }
    }
}

fn fail_if_silent(stopped: Instant) -> Result<(), String> {
    if stopped.elapsed() > MAX_WAIT_AFTER_STOP {
        return Err(format!(
            "did not answer within {} seconds of `stop`",
            MAX_WAIT_AFTER_STOP.as_secs()
        ));
    }
    Ok(())
}
