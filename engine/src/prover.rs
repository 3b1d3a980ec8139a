//! One member of the df-pn pool. It takes jobs from the gate, and brings back their verdicts.

use mate::{Budget, Problem, Solver, Verdict};

use crate::gate::Job;
use crate::monitor::Monitor;
use crate::path::Cursor;
use crate::shared::{EndOnDrop, Shared, State};

pub(crate) struct Prover<'a> {
    shared: &'a Shared<'a>,
    solver: &'a mut Solver,
    cursor: Cursor,
    /// Only one prover searches the root, since its table lets it carry on where it stopped.
    serves_root: bool,
}

impl<'a> Prover<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, solver: &'a mut Solver, serves_root: bool) -> Self {
        Self { shared, solver, cursor: Cursor::new(shared.position), serves_root }
    }

    fn next_job(&self, state: &mut State) -> Option<Job> {
        state.gate.next_job(&state.tree, state.playouts, self.serves_root)
    }

    /// Serves jobs on a thread of its own, until the search is over.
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
                    let stop = Some(&self.shared.over);
                    self.serve(&job, Budget { stop, ..Budget::nodes(job.nodes) });
                }
                None => self.shared.changed.wait(&mut state),
            }
        }
    }

    /// Serves the jobs that are due, on the search's own thread.
    pub(crate) fn serve_due_jobs(&mut self, monitor: &Monitor) {
        while !monitor.is_out_of_time() {
            let Some(job) = self.next_job(&mut self.shared.state.lock()) else { return };
            self.serve(&job, monitor.budget(job.nodes));
        }
    }

    fn serve(&mut self, job: &Job, budget: Budget) {
        let position = self.cursor.go_to(&job.path);
        let nodes_before = self.solver.nodes();
        let mut verdict = match Problem::new(position) {
            Some(problem) => self.solver.prove(&problem, job.max_plies, budget),
            None => Verdict::NoMate,
        };
        if let Verdict::Mate(mate) = verdict
            && !self.shared.settings.rules.allow_mate(position, mate.plies)
        {
            verdict = Verdict::NoMate;
        }
        let State { gate, tree, .. } = &mut *self.shared.state.lock();
        gate.finish_job(tree, job, &verdict, self.solver.nodes() - nodes_before);
    }
}
