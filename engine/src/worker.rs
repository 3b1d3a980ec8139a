//! A search thread. It takes a batch of playouts through their four steps: select a leaf, examine
//! it, evaluate it, and record the result in the tree.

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
/// The share of a loss that a pending playout counts as. A large batch needs the stronger
/// steering to find so many different leaves.
const CPU_VIRTUAL_LOSS: f32 = 0.3;
const GPU_VIRTUAL_LOSS: f32 = 1.0;
/// In a small tree every result should guide the next choice, so a CPU's batch grows by one for
/// this many visits.
const VISITS_PER_BATCH_PLACE: usize = 48;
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
    cursor: Cursor,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, backend: &'a dyn Backend) -> Self {
        Self { shared, backend, cursor: Cursor::new(shared.position) }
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

    fn batch_size(&self) -> usize {
        let chosen = self.shared.settings.batch_size;
        if self.backend.is_accelerator() {
            return chosen.unwrap_or(GPU_BATCH).max(1);
        }
        let visits = self.shared.state.lock().tree.root.visits as usize;
        chosen.unwrap_or(self.backend.batch_size()).clamp(1, 1 + visits / VISITS_PER_BATCH_PLACE)
    }

    /// Selects and examines leaves until enough of them need the network.
    fn collect(&mut self) -> Batch {
        let Shared { settings, cache, state, .. } = self.shared;
        let size = self.batch_size();
        let mut batch = Batch::default();
        while batch.queries.len() < size
            && batch.collisions.len() < MAX_COLLISIONS_PER_PLACE * size
            && batch.known_leaves < MAX_KNOWN_LEAVES_PER_PLACE * size
            && let Some(selection) = self.select()
        {
            let path = match selection {
                Selection::Leaf(path) => path,
                Selection::Collision(path) => {
                    batch.collisions.push(path);
                    continue;
                }
            };
            match leaf::examine(self.cursor.go_to(&path), path.len(), settings, cache) {
                Examined::Known(result) => {
                    record(&mut state.lock(), &path, result);
                    batch.known_leaves += 1;
                }
                Examined::NeedsNetwork(query, leaf) => {
                    batch.paths.push(path);
                    batch.queries.push(query);
                    batch.leaves.push(leaf);
                }
            }
        }
        batch
    }

    /// `None` if the search has had all its playouts, or every move at the root is proved.
    fn select(&self) -> Option<Selection> {
        let mut state = self.shared.state.lock();
        if self.shared.limits.nodes.is_some_and(|nodes| state.playouts >= nodes) {
            return None;
        }
        let virtual_loss =
            if self.backend.is_accelerator() { GPU_VIRTUAL_LOSS } else { CPU_VIRTUAL_LOSS };
        let selection = select_leaf(&mut state.tree, self.shared.settings, virtual_loss)?;
        state.playouts += u64::from(matches!(selection, Selection::Leaf(_)));
        Some(selection)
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
    if state.tree.record(path, result) && is_evaluated {
        state.gate.consider_leaf(&mut state.tree, path);
    }
    state.deepest = state.deepest.max(path.len());
}
