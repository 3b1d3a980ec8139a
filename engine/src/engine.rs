//! The engine: what lasts between searches, and the course of one search.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mate::Solver;
use nn::Backend;
use parking_lot::{Condvar, Mutex};
use shogi::{Move, Position};

use crate::cache::Cache;
use crate::control::{Control, Limits};
use crate::leaf::{self, UnevaluatedLeaf};
use crate::monitor::Monitor;
use crate::node::Node;
use crate::report::{Line, Report};
use crate::root_mate::{RootSolver, remaining_mate_plies};
use crate::score::Score;
use crate::settings::Settings;
use crate::shared::{Shared, State};
use crate::tree::Tree;
use crate::{noise, prune, threads};

/// A searcher. It keeps its tree, its evaluations and its mate tables from move to move.
pub struct Engine {
    backends: Vec<Arc<dyn Backend>>,
    settings: Settings,
    cache: Cache,
    /// One for each mate thread, and one if there are none.
    solvers: Vec<Solver>,
    pub(crate) last_search: Option<LastSearch>,
}

pub(crate) struct LastSearch {
    position: Position,
    pub tree: Tree,
}

impl LastSearch {
    fn discard(self) {
        let bytes = self.tree.root.bytes;
        prune::discard(self.tree, bytes);
    }
}

/// What a search takes over from the last one.
#[derive(Default)]
struct Reused {
    root: Option<Node>,
    /// The length of the mate that the last search proved from here.
    mate_plies: Option<u16>,
}

fn new_solvers(settings: &Settings) -> Vec<Solver> {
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
            solvers: new_solvers(&settings),
            settings,
            last_search: None,
        }
    }

    /// Changes the settings, keeping what was learned if it still holds.
    pub fn configure(&mut self, settings: Settings) {
        if !settings.can_reuse_tables_of(&self.settings) {
            self.clear();
            self.cache = Cache::new(settings.cache_bytes());
            self.solvers = new_solvers(&settings);
        }
        self.settings = settings;
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Forgets everything. On one thread with no mate threads, a search by nodes then repeats exactly.
    pub fn clear(&mut self) {
        if let Some(last) = self.last_search.take() {
            last.discard();
        }
        let mut cache = std::mem::replace(&mut self.cache, Cache::new(self.settings.cache_bytes()));
        let bytes = cache.bytes();
        prune::discard(cache, bytes);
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
        if let Some(report) = self.answer_by_rules(position, limits) {
            return Ok(report);
        }
        let reused = self.reuse_last_search(position);
        let mut tree = self.new_tree(reused.root, position, limits)?;
        let monitor = &Monitor {
            control,
            limits,
            settings: &self.settings,
            move_number: position.move_number(),
            started,
        };
        if let Some(plies) = reused.mate_plies {
            RootSolver { solver: &mut self.solvers[0], position, monitor }
                .prove_remaining_mate(&mut tree, plies);
        }

        let shared = Shared {
            position,
            settings: &self.settings,
            limits,
            workers: threads::worker_count(&self.backends, &self.settings),
            cache: &self.cache,
            state: Mutex::new(State::new(tree, &self.settings)),
            changed: Condvar::new(),
            over: AtomicBool::new(false),
        };
        threads::run(&shared, monitor, &self.backends, &mut self.solvers, observe);
        let mut state = shared.state.into_inner();
        if let Some(error) = state.error {
            return Err(error);
        }

        let mut root_solver = RootSolver { solver: &mut self.solvers[0], position, monitor };
        root_solver.shorten_mate(&mut state.tree);
        let mut report = threads::report(&state, monitor);
        for line in report.lines.iter_mut().take(self.settings.multi_pv) {
            root_solver.complete_line(line);
        }
        log::debug!(
            "{position:?}: {} playouts in {:?}, {:?}",
            report.playouts,
            report.elapsed,
            report.mate_stats
        );
        self.last_search = Some(LastSearch { position: position.clone(), tree: state.tree });
        Ok(report)
    }

    /// The answer where the rules leave nothing to think about.
    pub(crate) fn answer_by_rules(&self, position: &Position, limits: &Limits) -> Option<Report> {
        if limits.moves.is_empty()
            && let Some(mv) = leaf::immediate_win(position, &self.settings.rules)
        {
            let score = Score::Win(1);
            return Some(match mv {
                Move::MOVE_WIN => Report::without_move(score),
                _ => Report::of_line(Line { moves: vec![mv], score, visits: 0, prior: 1.0 }),
            });
        }
        position.legal_moves().is_empty().then(Report::default)
    }

    /// Takes what the last search knew of `position`, and frees the rest of its tree.
    fn reuse_last_search(&mut self, position: &Position) -> Reused {
        let mut reused = Reused::default();
        if let Some(mut last) = self.last_search.take() {
            if let Some(moves) = position.moves_since(&last.position) {
                reused.mate_plies = remaining_mate_plies(&last.tree, &moves);
                reused.root = last.tree.take_subtree(&moves);
            }
            last.discard();
        }
        reused
    }

    /// A tree whose root has been evaluated.
    fn new_tree(
        &self,
        reused_root: Option<Node>,
        position: &Position,
        limits: &Limits,
    ) -> Result<Tree, nn::Error> {
        let mut root = reused_root.unwrap_or_else(|| Node::new(Move::MOVE_NONE, 1.0));
        if root.edges.is_none() {
            let (query, leaf) =
                UnevaluatedLeaf::new(position, &position.legal_moves(), None, &self.settings);
            let evaluation = self.backends[0].evaluate(&[query])?.remove(0);
            // It stays out of the cache, where a position is taken to have passed the mate test.
            let expansion = leaf.expand(&evaluation, &self.settings);
            root.edges = Some(expansion.edges);
            root.visits = 1;
            root.leaf_visits = 1;
            root.leaf_move_value = 1.0 - expansion.position_value;
            root.move_value = root.leaf_move_value;
        }
        let mut tree = Tree::new(root, self.settings.search.averaging);
        tree.allow_only(&limits.moves);
        if let Some(seed) = limits.noise_seed {
            noise::add_noise(&mut tree.root, seed);
        }
        Ok(tree)
    }
}
