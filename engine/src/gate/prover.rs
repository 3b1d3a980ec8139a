//! One member of the df-pn pool.

use std::time::Instant;

use mate::{Budget, Problem, Solver, Verdict};

use super::Job;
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
                    self.work(&job, None);
                }
                None => self.shared.changed.wait(&mut state),
            }
        }
    }

    /// Serves one job, if one is due.
    pub(crate) fn serve(&mut self, deadline: Option<Instant>) -> bool {
        let job = self.next_job(&mut self.shared.state.lock());
        job.map(|job| self.work(&job, deadline)).is_some()
    }

    fn work(&mut self, job: &Job, deadline: Option<Instant>) {
        let (position, before) = (self.cursor.go(&job.path), self.solver.nodes());
        let budget = Budget { deadline, stop: Some(&self.shared.over), ..Budget::nodes(job.nodes) };
        let verdict = match Problem::new(position)
            .map(|problem| self.solver.prove(&problem, job.depth, budget))
        {
            Some(Verdict::Mate(mate))
                if !self.shared.settings.rules.allow_mate(position, mate.plies) =>
            {
                Verdict::NoMate
            }
            verdict => verdict.unwrap_or(Verdict::NoMate),
        };
        let State { gate, tree, .. } = &mut *self.shared.state.lock();
        gate.finish(tree, job, &verdict, self.solver.nodes() - before);
    }
}
