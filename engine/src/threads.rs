//! Starting a search's threads, and watching its limits from the calling one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use mate::Solver;
use nn::Backend;

use crate::lines::root_lines;
use crate::monitor::Monitor;
use crate::prover::Prover;
use crate::prune::prune;
use crate::report::Report;
use crate::settings::Settings;
use crate::shared::{EndOnDrop, Shared, State};
use crate::worker::Worker;

const FIRST_REPORT_AFTER: Duration = Duration::from_millis(50);
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// What the search has found so far.
pub(crate) fn report(state: &State, monitor: &Monitor) -> Report {
    let tree_bytes = state.tree.root.bytes;
    Report {
        lines: root_lines(&state.tree),
        playouts: state.playouts,
        evaluations: state.evaluations,
        batches: state.batches,
        elapsed: monitor.started.elapsed(),
        deepest: state.deepest,
        tree_bytes,
        fill: (tree_bytes * 1000 / monitor.settings.tree_bytes().max(1)).min(1000) as u32,
        mate_stats: state.gate.stats(),
        ..Report::default()
    }
}

/// The number of threads that run playouts.
pub(crate) fn worker_count(backends: &[Arc<dyn Backend>], settings: &Settings) -> usize {
    // An accelerator needs a second thread to collect a batch while it evaluates another.
    let needed = backends.iter().map(|backend| if backend.is_accelerator() { 2 } else { 1 }).sum();
    settings.threads.max(needed)
}

/// Searches on this thread and on as many others as the settings ask for, until it is over.
pub(crate) fn run(
    shared: &Shared,
    monitor: &Monitor,
    backends: &[Arc<dyn Backend>],
    solvers: &mut [Solver],
    observe: impl FnMut(&Report),
) {
    let settings = shared.settings;
    std::thread::scope(|scope| {
        let _end = EndOnDrop(shared);
        for backend in backends.iter().cycle().take(shared.workers).skip(1) {
            scope.spawn(|| Worker::new(shared, backend.as_ref()).run());
        }
        let mut own_prover = None;
        for (index, solver) in solvers.iter_mut().enumerate() {
            let prover = Prover::new(shared, solver, index == 0);
            if settings.mate_threads == 0 {
                own_prover = Some(prover);
            } else {
                scope.spawn(|| prover.run());
            }
        }
        let worker = Worker::new(shared, backends[0].as_ref());
        run_main_thread(shared, monitor, worker, own_prover, observe);
    });
}

/// Runs batches as any worker does. Between them it checks the limits, prunes the tree and reports,
/// and serves df-pn's jobs if they have no thread of their own.
fn run_main_thread(
    shared: &Shared,
    monitor: &Monitor,
    mut worker: Worker,
    mut prover: Option<Prover>,
    mut observe: impl FnMut(&Report),
) {
    let max_tree_bytes = shared.settings.tree_bytes();
    let mut next_report = FIRST_REPORT_AFTER;
    let mut batch_time = Duration::ZERO;
    loop {
        if let Some(prover) = &mut prover {
            prover.serve_due_jobs(monitor);
        }
        let mut state = shared.state.lock();
        if shared.is_over() || monitor.is_done(&state, batch_time) {
            return;
        }
        if state.tree.root.bytes > max_tree_bytes {
            prune(&mut state.tree, max_tree_bytes, &|| monitor.is_out_of_time());
        }
        let due = (monitor.started.elapsed() >= next_report).then(|| report(&state, monitor));
        drop(state);
        if let Some(report) = due {
            next_report = report.elapsed + REPORT_INTERVAL;
            observe(&report);
        }
        let before = Instant::now();
        worker.run_batch();
        batch_time = before.elapsed();
    }
}
