//! The bounded queue of nodes that wait for df-pn, best expected gain first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::tree::{Path, Tree};

const CAPACITY: usize = 1024;

pub(super) struct Job {
    pub path: Path,
    /// The budget.
    pub nodes: u64,
    pub depth: Option<u16>,
    /// How likely this search is to prove a mate.
    pub chance: f32,
    /// What the prediction has added to the leaf's value.
    pub shift: f32,
}

impl Job {
    /// The chance of a mate, times how much one would matter to the root, for the work it takes.
    /// `None` if the node is gone, or it or an ancestor is proved.
    fn gain(&self, tree: &Tree) -> Option<f32> {
        let mut nodes = tree.open_nodes(&self.path);
        let first = nodes.next()?;
        let (length, parent, node) = nodes
            .fold((1, &tree.root, first), |(length, _, parent), node| (length + 1, parent, node));
        let root_move_share = first.visits as f32 / tree.root.visits.max(1) as f32;
        let traffic = ((parent.visits * node.visits) as f32).sqrt();
        let surprise = 0.05 + node.mean()? + self.shift;
        (length == self.path.len()).then(|| {
            self.chance * surprise * traffic * (root_move_share / self.nodes as f32).sqrt()
        })
    }
}

struct Entry(f32, Job);

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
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
pub(super) struct Queue(BinaryHeap<Entry>);

impl Queue {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds a job. A full queue is weighed afresh, and keeps its better half.
    pub(super) fn push(&mut self, tree: &Tree, job: Job) {
        let weigh = |job: Job| Some(Entry(job.gain(tree)?, job));
        if self.0.len() >= CAPACITY {
            let mut entries: Vec<Entry> =
                self.0.drain().filter_map(|Entry(_, job)| weigh(job)).collect();
            entries.sort_by(|a, b| b.cmp(a));
            self.0.extend(entries.into_iter().take(CAPACITY / 2));
        }
        self.0.extend(weigh(job));
    }

    /// The best job that still matters. One whose line has lost favour goes back in its new place.
    pub(super) fn pop(&mut self, tree: &Tree) -> Option<Job> {
        loop {
            let Entry(before, job) = self.0.pop()?;
            match job.gain(tree) {
                Some(now) if now < before / 2.0 => self.0.push(Entry(now, job)),
                Some(_) => return Some(job),
                None => {}
            }
        }
    }
}
