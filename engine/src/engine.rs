//! The engine: what lasts between searches, and the course of one search.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mate::Solver;
use nn::Backend;
use parking_lot::{Condvar, Mutex};
use shogi::{Move, Position};

use crate::cache::Cache;
use crate::gate::{Gate, Prover, lines};
use crate::leaf::{self, Waiting};
use crate::monitor::Monitor;
use crate::node::{Expansion, Node};
use crate::tree::Tree;
use crate::worker::{EndOnDrop, Shared, State, Worker};
use crate::{Control, Limits, Line, Report, Score, Settings, prune, selfplay};

const FIRST_REPORT: Duration = Duration::from_millis(50);
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// A searcher. It keeps its tree, its evaluations and its mate tables from move to move.
pub struct Engine {
    backends: Vec<Arc<dyn Backend>>,
    settings: Settings,
    cache: Cache,
    solvers: Vec<Solver>,
    pub(crate) last: Option<(Position, Tree)>,
}

fn solvers(settings: &Settings) -> Vec<Solver> {
    let count = settings.mate_threads.max(1);
    (0..count).map(|_| Solver::new(settings.solver_bytes() / count)).collect()
}

impl Engine {
    /// An engine that spreads its threads over `backends`, which all run the same model.
    ///
    /// # Panics
    /// If there is no backend.
    pub fn new(backends: Vec<Arc<dyn Backend>>, settings: Settings) -> Self {
        assert!(!backends.is_empty(), "an engine needs a backend");
        Self {
            backends,
            cache: Cache::new(settings.cache_bytes()),
            solvers: solvers(&settings),
            settings,
            last: None,
        }
    }

    /// Changes the settings, keeping what was learned if it still holds.
    pub fn configure(&mut self, settings: Settings) {
        let basis =
            |s: &Settings| (s.memory, s.gate, s.mate_threads, s.rules, s.search.temperature);
        if basis(&settings) != basis(&self.settings) {
            self.clear();
            (self.cache, self.solvers) = (Cache::new(settings.cache_bytes()), solvers(&settings));
        }
        self.settings = settings;
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Forgets everything. On one thread with no mate threads, a search by nodes then repeats exactly.
    pub fn clear(&mut self) {
        self.last.take().into_iter().for_each(|(_, tree)| prune::discard(tree));
        self.cache.clear();
        self.solvers.iter_mut().for_each(Solver::clear);
    }

    /// Searches until a limit is reached, `control` says so, or the result is proved.
    /// `observe` sees a report early on, and then twice a second.
    ///
    /// # Errors
    /// The backend failed.
    pub fn search(
        &mut self,
        position: &Position,
        limits: &Limits,
        control: &Control,
        observe: impl FnMut(&Report),
    ) -> Result<Report, nn::Error> {
        let started = Instant::now();
        if let Some(report) = self.without_search(position, limits) {
            return Ok(report);
        }
        let (mut tree, promised) = self.tree_for(position, limits)?;
        let monitor = Monitor {
            control,
            limits,
            settings: &self.settings,
            move_number: position.move_number(),
            started,
        };
        if let Some(plies) = promised {
            lines::keep_promise(&mut self.solvers[0], &mut tree, position, plies, &monitor);
        }
        let gate = Gate::new(&self.settings);
        let state =
            State { tree, gate, playouts: 0, evaluations: 0, batches: 0, deepest: 0, error: None };
        let shared = Shared {
            position,
            settings: &self.settings,
            limits,
            cache: &self.cache,
            state: Mutex::new(state),
            changed: Condvar::new(),
            over: AtomicBool::new(false),
        };
        run(&shared, &monitor, &self.backends, &mut self.solvers, observe);

        let mut state = shared.state.into_inner();
        if let Some(error) = state.error {
            return Err(error);
        }
        lines::shorten_root_mate(&mut self.solvers[0], &mut state.tree, position, &monitor);
        let mut report = report(&state, &monitor);
        for line in report.lines.iter_mut().take(self.settings.multi_pv) {
            lines::complete(&mut self.solvers[0], position, line, &monitor);
        }
        log::debug!(
            "{position:?}: {} playouts in {:?}, {:?}",
            report.playouts,
            report.elapsed,
            report.mate_stats
        );
        self.last = Some((position.clone(), state.tree));
        Ok(report)
    }

    /// The answer where the rules leave nothing to think about.
    fn without_search(&self, position: &Position, limits: &Limits) -> Option<Report> {
        match leaf::immediate_win(position, &self.settings.rules)
            .filter(|_| limits.moves.is_empty())
        {
            Some(Move::MOVE_WIN) => Some(Report::without_move(Score::Win(1))),
            Some(mv) => {
                let line = Line { moves: vec![mv], score: Score::Win(1), visits: 0, prior: 1.0 };
                Some(Report { lines: vec![line], ..Report::default() })
            }
            None => position.legal_moves().is_empty().then(Report::default),
        }
    }

    /// The part of the last tree that lies below `position`, or a new one; and the length of the
    /// mate that the last search promised from here.
    fn tree_for(
        &mut self,
        position: &Position,
        limits: &Limits,
    ) -> Result<(Tree, Option<u16>), nn::Error> {
        let (mut kept, mut promised) = (None, None);
        if let Some((before, mut tree)) = self.last.take() {
            if let Some(moves) = position.moves_since(&before) {
                promised = lines::promise(&tree, &moves);
                kept = tree.take(&moves);
            }
            tree.root.bytes -= kept.as_ref().map_or(0, |root| root.bytes).min(tree.root.bytes);
            prune::discard(tree);
        }
        let mut root = kept.unwrap_or_else(|| Node::new(Move::MOVE_NONE, 1.0));
        if root.edges.is_none() {
            let (query, waiting) = Waiting::new(position, &position.legal_moves(), None);
            let evaluation = self.backends[0].evaluate(&[query])?.remove(0);
            // Not cached: a cached position is taken to have passed the leaves' mate test.
            let Expansion { edges, value, .. } = waiting.expand(&evaluation, &self.settings);
            (root.edges, root.visits, root.own_visits) = (Some(edges), 1, 1);
            (root.value, root.own_value) = (1.0 - value, 1.0 - value);
        }
        let mut tree = Tree::new(root, self.settings.search.discount);
        let allowed: Vec<bool> =
            tree.root.children.iter().map(|child| limits.moves.contains(&child.mv)).collect();
        if allowed.contains(&true) {
            tree.allowed = allowed;
        }
        if let Some(seed) = limits.noise {
            selfplay::add_noise(&mut tree.root, seed);
        }
        Ok((tree, promised))
    }
}

fn report(state: &State, monitor: &Monitor) -> Report {
    let tree_bytes = state.tree.root.bytes;
    Report {
        lines: state.tree.lines(),
        playouts: state.playouts,
        evaluations: state.evaluations,
        batches: state.batches,
        elapsed: monitor.started.elapsed(),
        deepest: state.deepest,
        tree_bytes,
        fill: (tree_bytes * 1000 / monitor.settings.tree_bytes().max(1)).min(1000) as u32,
        mate_stats: state.gate.stats(),
        score_without_move: None,
    }
}

/// Starts the other threads, and searches on this one while watching the limits.
fn run(
    shared: &Shared,
    monitor: &Monitor,
    backends: &[Arc<dyn Backend>],
    solvers: &mut [Solver],
    mut observe: impl FnMut(&Report),
) {
    let settings = shared.settings;
    let needed = backends.iter().map(|backend| if backend.is_accelerator() { 2 } else { 1 }).sum();
    std::thread::scope(|scope| {
        let _end = EndOnDrop(shared);
        for backend in backends.iter().cycle().take(settings.threads.max(needed)).skip(1) {
            scope.spawn(|| Worker::new(shared, backend.as_ref()).run());
        }
        let mut provers = solvers
            .iter_mut()
            .enumerate()
            .map(|(index, solver)| Prover::new(shared, solver, index == 0));
        for prover in provers.by_ref().take(settings.mate_threads) {
            scope.spawn(|| prover.run());
        }
        let (mut worker, mut own_prover) =
            (Worker::new(shared, backends[0].as_ref()), provers.next());
        let (mut next_report, mut batch_time) = (FIRST_REPORT, Duration::ZERO);
        loop {
            own_prover.iter_mut().for_each(|prover| prover.catch_up(monitor));
            let mut state = shared.state.lock();
            if shared.is_over() || monitor.is_done(&state, batch_time) {
                return;
            }
            if state.tree.root.bytes > settings.tree_bytes() {
                state.tree.prune(settings.tree_bytes(), &|| monitor.is_out_of_time());
            }
            let due = (monitor.started.elapsed() >= next_report).then(|| report(&state, monitor));
            drop(state);
            if let Some(report) = due {
                next_report = report.elapsed + REPORT_INTERVAL;
                observe(&report);
            }
            let before = Instant::now();
            worker.batch();
            batch_time = before.elapsed();
        }
    });
}
