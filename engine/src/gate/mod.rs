//! The mate gate: which nodes df-pn looks at, in what order, and for how long.
//!
//! A leaf that the mate head picks is queued, and its value is raised at once by the prediction;
//! the verdict then proves it or takes that back. As a node's visits grow it is queued again with
//! a larger budget, if it is on the principal variation or might be mate. The queue is served by
//! expected gain, and the search never waits for it.

mod queue;
mod stats;

use mate::{Mate, Verdict};

use crate::path::{Path, Step};
use crate::settings::{MateGate, Settings};
use crate::tree::Tree;
pub(crate) use queue::Job;
use queue::Queue;
pub use stats::MateStats;

/// A leaf's first search. It finds nearly all the mates that the head is trained to predict.
const LEAF_NODES: u64 = 300;
const LEAF_MAX_PLIES: u16 = 9;
/// How far a predicted mate moves a leaf towards a win until its verdict comes. It is less than
/// all the way, since the value head has some of the prediction already.
const PREDICTION_WEIGHT: f32 = 0.5;
/// Off the principal variation, only nodes with this chance of a mate are searched again.
const MIN_CHANCE_TO_SEARCH_AGAIN: f32 = 0.02;
/// The principal variation is checked for nodes that are due once in this many playouts.
const PRINCIPAL_VARIATION_INTERVAL: u64 = 16;
const MAX_JOB_NODES: u64 = 200_000;
/// When df-pn has no core of its own, it gets so many nodes in all, and so many on the root.
const NODES_PER_PLAYOUT: u64 = 40;
const ROOT_NODES_PER_PLAYOUT: u64 = 5;
/// The root is searched in slices of this size. The first is due before any playout.
const MIN_ROOT_SLICE_NODES: u64 = 1000;
const MAX_ROOT_SLICE_NODES: u64 = 20_000;

pub(crate) struct Gate {
    mode: MateGate,
    /// The predicted chance of a mate from which a leaf is queued.
    threshold: f32,
    /// Multiplies the budgets of jobs, and the nodes for each playout.
    effort: u64,
    queue: Queue,
    stats: MateStats,
    /// df-pn takes its time from the search's own cores, so its nodes are limited by the playouts.
    shares_cores: bool,
    root_nodes_spent: u64,
    /// df-pn has proved or disproved a mate at the root.
    is_root_solved: bool,
    /// The root's visits at which the principal variation is next checked.
    next_principal_variation_at: u64,
}

impl Gate {
    pub(crate) fn new(settings: &Settings) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            mode: settings.gate,
            threshold: settings.mate_threshold,
            effort: settings.search.mate_effort,
            queue: Queue::default(),
            stats: MateStats::default(),
            shares_cores: settings.mate_threads == 0
                || cores < settings.threads + settings.mate_threads,
            root_nodes_spent: 0,
            is_root_solved: false,
            next_principal_variation_at: 0,
        }
    }

    pub(crate) fn stats(&self) -> MateStats {
        MateStats { queued: self.queue.len() as u64, dropped: self.queue.dropped, ..self.stats }
    }

    fn searches_below_root(&self) -> bool {
        matches!(self.mode, MateGate::Network | MateGate::All)
    }

    fn push(&mut self, tree: &Tree, job: Job) {
        self.stats.predicted += 1;
        self.queue.push(tree, job);
    }

    /// Queues a leaf that has just been evaluated if it may be mate, and the first node above it
    /// that is due for another search.
    pub(crate) fn consider_leaf(&mut self, tree: &mut Tree, path: &[Step]) {
        if !self.searches_below_root() {
            return;
        }
        let takes_all = self.mode == MateGate::All;
        let mut due = None;
        let mut open_leaf = None;
        for (index, node) in tree.open_nodes(path).enumerate() {
            if node.is_due_for_mate_search()
                && (takes_all || node.mate_chance >= MIN_CHANCE_TO_SEARCH_AGAIN)
            {
                due.get_or_insert(index);
            }
            if index + 1 == path.len() {
                open_leaf = Some(node);
            }
        }
        let Some(leaf) = open_leaf else { return };
        if takes_all || leaf.mate_chance >= self.threshold {
            let chance = if takes_all { 0.0 } else { leaf.mate_chance };
            let value_bonus = PREDICTION_WEIGHT * chance * leaf.move_value;
            tree.add_to_position_value(path, value_bonus);
            let job = Job {
                path: path.into(),
                nodes: LEAF_NODES * self.effort,
                max_plies: Some(LEAF_MAX_PLIES),
                success_chance: chance.max(0.01),
                value_bonus,
            };
            self.push(tree, job);
        }
        if let Some(index) = due {
            self.queue_again(tree, &path[..=index]);
        }
    }

    /// Queues the nodes of the principal variation that are due for another search.
    pub(crate) fn queue_principal_variation(&mut self, tree: &mut Tree) {
        if !self.searches_below_root() || tree.root.visits < self.next_principal_variation_at {
            return;
        }
        self.next_principal_variation_at = tree.root.visits + PRINCIPAL_VARIATION_INTERVAL;
        let mut next = tree.top_root_move().map(|(index, _)| index);
        let mut path = Path::new();
        while let Some(index) = next {
            let child = &tree.node_mut(&path).children[index];
            if child.proof.is_some() {
                break;
            }
            next = child.best_child();
            path.push(Step::new(index, child.mv));
            if child.is_due_for_mate_search() {
                self.queue_again(tree, &path);
            }
        }
    }

    /// Queues a node for a search at any depth, with a budget that grows with its visits. It is
    /// due again when they have tripled.
    fn queue_again(&mut self, tree: &mut Tree, path: &[Step]) {
        let node = tree.node_mut(path);
        // The head predicts short mates. The square root allows for the longer ones.
        let chance = if self.mode == MateGate::All { 0.1 } else { node.mate_chance.sqrt() };
        let nodes = 200.0 + node.visits as f32 * (2.0 + 60.0 * chance);
        node.next_mate_search_at = u32::try_from(node.visits * 3).unwrap_or(u32::MAX);
        let job = Job {
            path: path.into(),
            nodes: (nodes as u64).saturating_mul(self.effort).min(MAX_JOB_NODES),
            max_plies: None,
            success_chance: 0.01 + 0.3 * chance,
            value_bonus: 0.0,
        };
        self.push(tree, job);
    }

    /// The nodes for the next slice of the root's own search, if one is due.
    fn root_slice(&self, playouts: u64) -> Option<u64> {
        if self.is_root_solved {
            return None;
        }
        if !self.shares_cores && self.queue.is_empty() {
            return Some(MAX_ROOT_SLICE_NODES);
        }
        let allowed = MIN_ROOT_SLICE_NODES + ROOT_NODES_PER_PLAYOUT * self.effort * playouts;
        let due = allowed.saturating_sub(self.root_nodes_spent);
        (due >= MIN_ROOT_SLICE_NODES).then_some(due.min(MAX_ROOT_SLICE_NODES))
    }

    fn may_serve_queue(&self, playouts: u64) -> bool {
        let allowed = 3 * MIN_ROOT_SLICE_NODES + NODES_PER_PLAYOUT * self.effort * playouts;
        !self.queue.is_empty() && (!self.shares_cores || self.stats.nodes < allowed)
    }

    pub(crate) fn has_work(&self, playouts: u64) -> bool {
        self.root_slice(playouts).is_some() || self.may_serve_queue(playouts)
    }

    /// A slice of the root's search if the prover `serves_root` and one is due; else the most
    /// promising job of the queue.
    pub(crate) fn next_job(
        &mut self,
        tree: &Tree,
        playouts: u64,
        serves_root: bool,
    ) -> Option<Job> {
        if serves_root && let Some(nodes) = self.root_slice(playouts) {
            let path = Path::new();
            return Some(Job {
                path,
                nodes,
                max_plies: None,
                success_chance: 1.0,
                value_bonus: 0.0,
            });
        }
        if !self.may_serve_queue(playouts) {
            return None;
        }
        let job = self.queue.pop(tree)?;
        self.stats.searched += 1;
        Some(job)
    }

    /// Records the verdict of a job that took so many `nodes`.
    pub(crate) fn finish_job(
        &mut self,
        tree: &mut Tree,
        job: &Job,
        verdict: &Verdict<Mate>,
        nodes: u64,
    ) {
        self.stats.nodes += nodes;
        if job.path.is_empty() {
            self.root_nodes_spent += nodes;
            self.is_root_solved = *verdict != Verdict::Unknown;
        } else {
            self.stats.proved += u64::from(matches!(verdict, Verdict::Mate(_)));
        }
        if !tree.is_open(&job.path) {
            return;
        }
        match *verdict {
            Verdict::Mate(mate) => return tree.prove(&job.path, mate.into()),
            Verdict::NoMate => tree.node_mut(&job.path).next_mate_search_at = u32::MAX,
            Verdict::Unknown => {}
        }
        tree.add_to_position_value(&job.path, -job.value_bonus);
    }
}
