//! A search thread. It takes a batch of playouts through their four steps: select a leaf, examine
//! it, evaluate it, and record the result in the tree. The tree is locked once to select a batch's
//! leaves and once to record them, and again only if some of them needed no network.

use std::time::Duration;

use nn::{Backend, Query};

use crate::leaf::{self, Examined, UnevaluatedLeaf};
use crate::node::Expansion;
use crate::path::{Cursor, Path};
use crate::select::{Selection, select_leaf};
use crate::shared::{EndOnDrop, Shared, State};
use crate::tree::LeafResult;

/// The batch size on an accelerator, unless [`crate::Settings::batch_size`] gives another.
pub const GPU_BATCH: usize = 256;

/// How a worker makes up its batches. A pending playout cannot guide the next choice, so all
/// workers together keep only a small share of the tree's visits pending.
struct Batching {
    /// A batch's size in an empty tree, and in a large one.
    min_size: usize,
    max_size: usize,
    /// The tree's visits for each further pending playout.
    visits_per_pending: usize,
    /// The share of a loss that a pending playout counts as.
    virtual_loss: f32,
}

impl Batching {
    fn new(backend: &dyn Backend, max_size: Option<usize>) -> Self {
        if backend.is_accelerator() {
            // Large batches are much faster here, and need strong steering to find their leaves.
            let max_size = max_size.unwrap_or(GPU_BATCH);
            Self { min_size: 8, max_size, visits_per_pending: 8, virtual_loss: 1.0 }
        } else {
            let max_size = max_size.unwrap_or(backend.batch_size());
            // A backend that asks for small batches gains little from them, so they come later.
            let visits_per_pending = (384 / max_size.max(1)).max(48);
            Self { min_size: 1, max_size, visits_per_pending, virtual_loss: 0.3 }
        }
    }

    fn size(&self, tree_visits: u64, workers: usize) -> usize {
        let growth = tree_visits as usize / (self.visits_per_pending * workers);
        (self.min_size + growth).min(self.max_size).max(1)
    }
}

/// For each place in a batch, collecting gives up after so many selections of these two kinds.
const MAX_COLLISIONS_PER_PLACE: usize = 2;
const MAX_KNOWN_LEAVES_PER_PLACE: usize = 8;
const IDLE_WAIT: Duration = Duration::from_millis(1);

/// The playouts that one thread has under way.
#[derive(Default)]
struct Batch {
    /// These three lists have one entry for each leaf that needs the network.
    paths: Vec<Path>,
    queries: Vec<Query>,
    leaves: Vec<UnevaluatedLeaf>,
    /// Selections that ended at a claimed leaf, and still hold their virtual loss.
    collisions: Vec<Path>,
    /// How many leaves needed no network, and have been recorded already.
    known_leaves: usize,
}

pub(crate) struct Worker<'a> {
    shared: &'a Shared<'a>,
    backend: &'a dyn Backend,
    batching: Batching,
    cursor: Cursor,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, backend: &'a dyn Backend) -> Self {
        let batching = Batching::new(backend, shared.settings.batch_size);
        Self { shared, backend, batching, cursor: Cursor::new(shared.position) }
    }

    /// Runs batches until the search is over.
    pub(crate) fn run(mut self) {
        let _end = EndOnDrop(self.shared);
        while !self.shared.is_over() {
            self.run_batch();
        }
    }

    /// Runs one batch. If there was nothing to do, it waits briefly for another thread's.
    pub(crate) fn run_batch(&mut self) {
        let Batch { paths, queries, leaves, collisions, known_leaves } = self.collect();
        let expansions = self.evaluate(&queries, leaves);

        let mut state = self.shared.state.lock();
        for path in &collisions {
            state.tree.remove_virtual_loss(path);
        }
        match expansions {
            Ok(expansions) => {
                for (path, expansion) in paths.iter().zip(expansions) {
                    record(&mut state, path, LeafResult::Evaluated(expansion));
                }
            }
            Err(error) => _ = state.error.get_or_insert(error),
        }
        state.evaluations += queries.len() as u64;
        state.batches += u64::from(!queries.is_empty());
        if queries.is_empty() && known_leaves == 0 {
            self.shared.changed.wait_for(&mut state, IDLE_WAIT);
            return;
        }
        let State { gate, tree, playouts, .. } = &mut *state;
        gate.queue_principal_variation(tree);
        if gate.has_work(*playouts) || !collisions.is_empty() {
            self.shared.changed.notify_all();
        }
    }

    /// Selects and examines leaves until enough of them need the network.
    fn collect(&mut self) -> Batch {
        let Shared { settings, cache, .. } = self.shared;
        let mut batch = Batch::default();
        let mut selected = self.select(&mut self.shared.state.lock(), &mut batch);
        loop {
            let mut known = Vec::new();
            for path in selected {
                match leaf::examine(self.cursor.go_to(&path), path.len(), settings, cache) {
                    Examined::Known(result) => known.push((path, result)),
                    Examined::NeedsNetwork(query, leaf) => {
                        batch.paths.push(path);
                        batch.queries.push(query);
                        batch.leaves.push(leaf);
                    }
                }
            }
            if known.is_empty() {
                return batch;
            }
            // These results guide the choice of the leaves that take their places.
            batch.known_leaves += known.len();
            let mut state = self.shared.state.lock();
            for (path, result) in known {
                record(&mut state, &path, result);
            }
            selected = self.select(&mut state, &mut batch);
        }
    }

    /// Claims a leaf for each free place in `batch`, as far as there are any to claim.
    fn select(&self, state: &mut State, batch: &mut Batch) -> Vec<Path> {
        let Shared { settings, limits, workers, .. } = *self.shared;
        let size = self.batching.size(state.tree.root.visits, workers);
        let mut selected = Vec::new();
        while batch.queries.len() + selected.len() < size
            && batch.collisions.len() < MAX_COLLISIONS_PER_PLACE * size
            && batch.known_leaves < MAX_KNOWN_LEAVES_PER_PLACE * size
            && limits.nodes.is_none_or(|nodes| state.playouts < nodes)
        {
            match select_leaf(&mut state.tree, settings, self.batching.virtual_loss) {
                Some(Selection::Leaf(path)) => {
                    state.playouts += 1;
                    selected.push(path);
                }
                Some(Selection::Collision(path)) => batch.collisions.push(path),
                None => break,
            }
        }
        selected
    }

    /// Runs the network, and puts its answers in the cache.
    fn evaluate(
        &self,
        queries: &[Query],
        leaves: Vec<UnevaluatedLeaf>,
    ) -> Result<Vec<Expansion>, nn::Error> {
        if queries.is_empty() {
            return Ok(Vec::new());
        }
        let evaluations = self.backend.evaluate(queries)?;
        let expand = |(leaf, evaluation): (UnevaluatedLeaf, _)| {
            let key = leaf.key;
            let expansion = leaf.expand(evaluation, self.shared.settings);
            self.shared.cache.insert(key, &expansion);
            expansion
        };
        Ok(leaves.into_iter().zip(&evaluations).map(expand).collect())
    }
}

/// Ends a playout: its result goes into the tree, and an evaluated leaf is offered to the gate.
fn record(state: &mut State, path: &Path, result: LeafResult) {
    let is_evaluated = matches!(result, LeafResult::Evaluated(_));
    state.tree.record(path, result);
    if is_evaluated {
        state.gate.consider_leaf(&mut state.tree, path);
    }
    state.deepest = state.deepest.max(path.len());
}
