//! The bounded queue of nodes that wait for df-pn, best expected gain first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::path::Path;
use crate::tree::Tree;

const MAX_JOBS: usize = 1024;

/// One df-pn search.
pub(crate) struct Job {
    /// Empty for the root's own search.
    pub path: Path,
    /// The budget, in df-pn's nodes.
    pub nodes: u64,
    pub max_plies: Option<u16>,
    /// How likely this search is to prove a mate.
    pub success_chance: f32,
    /// What the prediction has added to the leaf's position value, until the verdict comes.
    pub value_bonus: f32,
}

impl Job {
    /// The chance of a mate, times how much one would matter to the root, for the work it takes.
    /// `None` if the node is gone, or it or an ancestor is proved.
    fn expected_gain(&self, tree: &Tree) -> Option<f32> {
        let mut nodes = tree.open_nodes(&self.path);
        let root_move = nodes.next()?;
        let mut parent = &tree.root;
        let mut node = root_move;
        for _ in 1..self.path.len() {
            parent = node;
            node = nodes.next()?;
        }
        let root_move_share = root_move.visits as f32 / tree.root.visits.max(1) as f32;
        let local_visits = ((parent.visits * node.visits) as f32).sqrt();
        // A mate would bring the move value to zero. Even in a lost position it is worth knowing.
        let value_change = 0.05 + node.visited_move_value()? + self.value_bonus;
        Some(
            self.success_chance
                * value_change
                * local_visits
                * (root_move_share / self.nodes as f32).sqrt(),
        )
    }
}

/// A job, ordered by its expected gain when that was last worked out.
struct Entry {
    gain: f32,
    job: Job,
}

impl Entry {
    fn new(tree: &Tree, job: Job) -> Option<Self> {
        Some(Self { gain: job.expected_gain(tree)?, job })
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.gain.total_cmp(&other.gain)
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}

#[derive(Default)]
pub(super) struct Queue {
    heap: BinaryHeap<Entry>,
    /// The jobs that were pushed, and will never be popped.
    pub dropped: u64,
}

impl Queue {
    pub(super) fn len(&self) -> usize {
        self.heap.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }

    /// Adds a job. A full queue works out its gains again, and keeps its better half.
    pub(super) fn push(&mut self, tree: &Tree, job: Job) {
        let offered = self.heap.len() + 1;
        if self.heap.len() >= MAX_JOBS {
            let mut entries: Vec<Entry> =
                self.heap.drain().filter_map(|entry| Entry::new(tree, entry.job)).collect();
            entries.sort_by(|a, b| b.cmp(a));
            self.heap.extend(entries.into_iter().take(MAX_JOBS / 2));
        }
        self.heap.extend(Entry::new(tree, job));
        self.dropped += (offered - self.heap.len()) as u64;
    }

    /// The best job that still matters. One whose gain has halved goes back in its new place.
    pub(super) fn pop(&mut self, tree: &Tree) -> Option<Job> {
        loop {
            let old = self.heap.pop()?;
            match Entry::new(tree, old.job) {
                Some(new) if new.gain < old.gain / 2.0 => self.heap.push(new),
                Some(new) => return Some(new.job),
                None => self.dropped += 1,
            }
        }
    }
}
