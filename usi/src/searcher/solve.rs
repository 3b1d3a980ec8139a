//! `go mate`.

use std::time::Duration;

use mate::{Budget, Counting, Problem, Solver, Verdict};
use shogi::Position;

use super::{Request, Searcher};
use crate::info;

/// With no time limit, how long a proved mate is shortened before it is given.
const SHORTENING: Duration = Duration::from_secs(30);

impl Searcher {
    /// Solves a mate problem, and returns the `checkmate` line.
    pub(super) fn solve(&mut self, request: &Request, position: &Position) -> String {
        let Request { go, options, control, received, .. } = request;
        let Some(problem) = Problem::new(position) else { return "checkmate nomate".into() };
        // The solver gets all of the memory.
        self.engine.iter_mut().for_each(|(_, engine)| engine.clear());
        let settings = options.settings();
        let budget = Budget {
            nodes: go.nodes,
            deadline: go.move_time.map(|time| *received + time - options.overhead().min(time / 10)),
            stop: Some(control.stop_flag()),
            shortening: (go.move_time.is_none() && go.nodes.is_none()).then_some(SHORTENING),
        };
        let mut solver = Solver::with_threads(settings.memory, settings.threads);
        let verdict = solver.solve(&problem, Counting::Game, budget, |progress| {
            self.output.send(&info::mate_progress(&progress, received.elapsed()));
        });
        // Returning gigabytes to the system takes a while, and the answer should not wait for it.
        let _ = std::thread::Builder::new().spawn(move || drop(solver));
        match verdict {
            Verdict::Mate(solution) => format!("checkmate {}", info::join(&solution.line)),
            Verdict::NoMate => "checkmate nomate".into(),
            Verdict::Unknown => "checkmate timeout".into(),
        }
    }
}
