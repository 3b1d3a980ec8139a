//! One member of the df-pn pool.

use mate::{Budget, Mate, Problem, Solver, Verdict};

use super::Job;
use crate::monitor::Monitor;
use crate::worker::{Cursor, EndOnDrop, Shared, State};

pub(crate) struct Prover<'a> {
    shared: &'a Shared<'a>,
    solver: &'a mut Solver,
    cursor: Cursor,
    serves_root: bool,
}

impl<'a> Prover<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, solver: &'a mut Solver, serves_root: bool) -> Self {
        Self { shared, solver, cursor: Cursor::new(shared.position), serves_root }
    }

    fn next_job(&self, state: &mut State) -> Option<Job> {
        state.gate.next_job(&state.tree, state.playouts, self.serves_root)
    }

    /// Serves jobs until the search is over.
    pub(crate) fn run(mut self) {
        let _end = EndOnDrop(self.shared);
        loop {
            let mut state = self.shared.state.lock();
            if self.shared.is_over() {
                return;
            }
            match self.next_job(&mut state) {
                Some(job) => {
                    drop(state);
                    self.work(
                        &job,
                        Budget { stop: Some(&self.shared.over), ..Budget::nodes(job.nodes) },
                    );
                }
                None => self.shared.changed.wait(&mut state),
            }
        }
    }

    /// Serves the jobs that are due, on the search's own thread.
    pub(crate) fn catch_up(&mut self, monitor: &Monitor) {
        while !monitor.is_out_of_time() {
            let Some(job) = self.next_job(&mut self.shared.state.lock()) else { return };
            self.work(&job, monitor.budget(job.nodes));
        }
    }

    fn work(&mut self, job: &Job, budget: Budget) {
        let (position, before) = (self.cursor.go(&job.path), self.solver.nodes());
        let verdict =
            Problem::new(position).map(|problem| self.solver.prove(&problem, job.depth, budget));
        let in_time = |mate: &Mate| self.shared.settings.rules.allow_mate(position, mate.plies);
        let verdict = match verdict {
            Some(Verdict::Mate(mate)) if !in_time(&mate) => Verdict::NoMate,
            verdict => verdict.unwrap_or(Verdict::NoMate),
        };
        let State { gate, tree, .. } = &mut *self.shared.state.lock();
        gate.finish(tree, job, &verdict, self.solver.nodes() - before);
    }
}
