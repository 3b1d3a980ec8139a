//! The mate gate: which nodes df-pn looks at, in what order, and for how long.
//!
//! A leaf that the mate head picks is queued, and its value is raised at once by the prediction;
//! the verdict then proves it or takes that back. As a node's visits grow it is queued again with
//! a larger budget, if it is on the principal variation or might be mate. The queue is served by
//! expected gain, and the search never waits for it.

pub(crate) mod lines;
pub(crate) mod model;
mod prover;
mod queue;

use mate::{Mate, Verdict};
use serde::Serialize;

use crate::node::Proof;
use crate::tree::{Path, Tree};
use crate::{MateGate, Settings};
pub(crate) use prover::Prover;
use queue::{Job, Queue};

/// A leaf's first search. It finds nearly all the mates that the head is trained to predict.
const LEAF_NODES: u64 = 300;
const LEAF_DEPTH: u16 = 9;
/// How far a pending prediction moves a leaf towards a win. The value head has some of it already.
const TRUST: f32 = 0.5;
/// A node is searched again after this many more visits, and then whenever they triple, if it is
/// on the principal variation or its chance of a mate is at least [`DOUBT`].
const FIRST_RECHECK: u32 = 7;
const DOUBT: f32 = 0.02;
/// df-pn's nodes for each playout, in all and on the root, when it has no core of its own.
const RATION: u64 = 40;
const ROOT_RATION: u64 = 5;
/// The root's budget before any playout, and the most that it takes at a time.
const FIRST_ROOT_NODES: u64 = 1000;
const SLICE: u64 = 20_000;
const MAX_JOB_NODES: u64 = 200_000;

/// What the gate did in one search. `predicted` is the sum of `searched`, `dropped` and `queued`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MateStats {
    /// Nodes put in the queue.
    pub predicted: u64,
    /// Those that df-pn was run on.
    pub searched: u64,
    /// Those of them that were mate.
    pub proved: u64,
    /// Those that went stale, or that a full queue shed.
    pub dropped: u64,
    /// Those still in the queue.
    pub queued: u64,
    /// Positions that df-pn expanded, the root's search included.
    pub nodes: u64,
}

pub(crate) struct Gate {
    mode: MateGate,
    threshold: f32,
    /// Multiplies the budgets of the leaves and the rations.
    effort: u64,
    queue: Queue,
    stats: MateStats,
    /// df-pn takes its time from the search's own cores, so it gets a ration per playout.
    rationed: bool,
    /// The nodes spent on the root; `None` once it is decided.
    root_nodes: Option<u64>,
    next_walk: u64,
}

impl Gate {
    pub(crate) fn new(settings: &Settings) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let rationed =
            settings.mate_threads == 0 || cores < settings.threads + settings.mate_threads;
        let (queue, stats) = Default::default();
        let (mode, threshold) = (settings.gate, settings.mate_threshold);
        Self {
            mode,
            threshold,
            effort: settings.search.mate_effort,
            queue,
            stats,
            rationed,
            root_nodes: Some(0),
            next_walk: 0,
        }
    }

    pub(crate) fn stats(&self) -> MateStats {
        let queued = self.queue.len() as u64;
        MateStats {
            queued,
            dropped: self.stats.predicted - self.stats.searched - queued,
            ..self.stats
        }
    }

    fn is_on(&self) -> bool {
        matches!(self.mode, MateGate::Network | MateGate::All)
    }

    fn push(&mut self, tree: &Tree, job: Job) {
        self.stats.predicted += 1;
        self.queue.push(tree, job);
    }

    /// Looks at a leaf that has just been evaluated, and at the nodes above it.
    pub(crate) fn consider(&mut self, tree: &mut Tree, path: &Path) {
        if !self.is_on() {
            return;
        }
        let everything = self.mode == MateGate::All;
        let leaf = tree.node_mut(path);
        leaf.recheck_at = (leaf.visits as u32).saturating_add(FIRST_RECHECK);
        if everything || leaf.mate >= self.threshold {
            let chance = if everything { 0.0 } else { leaf.mate };
            let shift = TRUST * chance * leaf.mean().unwrap_or(0.0);
            tree.shift(path, shift);
            self.push(
                tree,
                Job {
                    path: path.clone(),
                    nodes: LEAF_NODES * self.effort,
                    depth: Some(LEAF_DEPTH),
                    chance: chance.max(0.01),
                    shift,
                },
            );
        }
        let doubtful = |mate: f32| everything || mate >= DOUBT;
        let due = tree
            .open_nodes(path)
            .position(|node| node.visits >= node.recheck_at.into() && doubtful(node.mate));
        if let Some(index) = due {
            self.recheck(tree, &path[..=index]);
        }
    }

    /// Queues the nodes of the principal variation that have outgrown their last budget.
    pub(crate) fn follow_principal_variation(&mut self, tree: &mut Tree) {
        if !self.is_on() || tree.root.visits < self.next_walk {
            return;
        }
        self.next_walk = tree.root.visits + 16;
        let best = tree.candidates().max_by_key(|(_, child)| child.standing());
        let (mut next, mut path) = (best.map(|(index, _)| index), Path::new());
        while let Some(index) = next {
            let child = &tree.node_mut(&path).children[index];
            if child.proof.is_some() {
                break;
            }
            next = child.best_child();
            path.push((index as u16, child.mv));
            if child.visits >= child.recheck_at.into() {
                self.recheck(tree, &path);
            }
        }
    }

    fn recheck(&mut self, tree: &mut Tree, path: &[(u16, shogi::Move)]) {
        let node = tree.node_mut(path);
        // The head predicts short mates; a longer one is likelier where it is in doubt.
        let chance = if self.mode == MateGate::All { 0.1 } else { node.mate.sqrt() };
        let nodes = 200.0 + node.visits as f32 * (2.0 + 60.0 * chance);
        node.recheck_at = u32::try_from(node.visits * 3).unwrap_or(u32::MAX);
        let nodes = (nodes as u64).saturating_mul(self.effort).min(MAX_JOB_NODES);
        self.push(
            tree,
            Job { path: path.into(), nodes, depth: None, chance: 0.01 + 0.3 * chance, shift: 0.0 },
        );
    }

    /// The nodes that the root's own search is due.
    fn root_share(&self, playouts: u64) -> u64 {
        let Some(spent) = self.root_nodes else { return 0 };
        if !self.rationed && self.queue.len() == 0 {
            return SLICE;
        }
        let due = (FIRST_ROOT_NODES + ROOT_RATION * self.effort * playouts).saturating_sub(spent);
        if due >= FIRST_ROOT_NODES { due.min(SLICE) } else { 0 }
    }

    fn may_serve_queue(&self, playouts: u64) -> bool {
        self.queue.len() > 0
            && (!self.rationed
                || self.stats.nodes < 3 * FIRST_ROOT_NODES + RATION * self.effort * playouts)
    }

    pub(crate) fn has_work(&self, playouts: u64) -> bool {
        self.root_share(playouts) > 0 || self.may_serve_queue(playouts)
    }

    /// The most promising job. The root's has an empty path, and goes to one prover only, whose
    /// table lets it carry on where it stopped.
    fn next_job(&mut self, tree: &Tree, playouts: u64, serves_root: bool) -> Option<Job> {
        if let nodes @ 1.. = if serves_root { self.root_share(playouts) } else { 0 } {
            return Some(Job { path: Path::new(), nodes, depth: None, chance: 1.0, shift: 0.0 });
        }
        let job = self.may_serve_queue(playouts).then(|| self.queue.pop(tree)).flatten()?;
        self.stats.searched += 1;
        Some(job)
    }

    fn finish(&mut self, tree: &mut Tree, job: &Job, verdict: &Verdict<Mate>, nodes: u64) {
        self.stats.nodes += nodes;
        if job.path.is_empty() {
            self.root_nodes =
                self.root_nodes.map(|spent| spent + nodes).filter(|_| *verdict == Verdict::Unknown);
        } else {
            self.stats.proved += u64::from(matches!(verdict, Verdict::Mate(_)));
        }
        if !tree.is_open(&job.path) {
            return;
        }
        match *verdict {
            Verdict::Mate(Mate { first, plies }) => {
                return tree.prove(&job.path, Proof::Win { first, plies });
            }
            Verdict::NoMate => tree.node_mut(&job.path).recheck_at = u32::MAX,
            Verdict::Unknown => {}
        }
        tree.shift(&job.path, -job.shift);
    }
}
