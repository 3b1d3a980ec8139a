//! `go mate`.

use std::time::Duration;

use mate::{Budget, Counting, Problem, Solver, Verdict};
use shogi::Position;

use super::job::GoJob;
use crate::info;
use crate::output::Output;

/// With no time limit, how long a proved mate is shortened before it is given.
const SHORTENING_TIME: Duration = Duration::from_secs(30);

/// Solves a mate problem, and returns the `checkmate` line.
pub(super) fn solve(job: &GoJob, position: &Position, output: &Output) -> String {
    let GoJob { go, options, control, received, .. } = job;
    let Some(problem) = Problem::new(position) else { return "checkmate nomate".into() };
    let budget = Budget {
        nodes: go.nodes,
        deadline: go.move_time.map(|time| *received + time - options.overhead().min(time / 10)),
        stop: Some(control.stop_flag()),
        shortening: (go.move_time.is_none() && go.nodes.is_none()).then_some(SHORTENING_TIME),
    };
    let mut solver = Solver::with_threads(options.memory(), options.threads());
    let verdict = solver.solve(&problem, Counting::Game, budget, |progress| {
        output.send(&info::mate_progress(&progress, received.elapsed()));
    });
    // Returning gigabytes to the system takes a while, and the answer should not wait for it.
    let _ = std::thread::Builder::new().spawn(move || drop(solver));
    match verdict {
        Verdict::Mate(solution) => format!("checkmate {}", info::usi_moves(&solution.line)),
        Verdict::NoMate => "checkmate nomate".into(),
        Verdict::Unknown => "checkmate timeout".into(),
    }
}
