//! A search thread: it collects a batch of leaves, evaluates them and records the results.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use nn::Backend;
use parking_lot::{Condvar, Mutex};
use shogi::{Move, Position};

use crate::cache::Cache;
use crate::gate::Gate;
use crate::select::Selection;
use crate::tree::{Finding, Path, Tree};
use crate::{Limits, Settings, leaf};

/// The batch size on an accelerator, unless [`Settings::batch_size`] gives another.
pub const GPU_BATCH: usize = 256;

/// Everything under the search's one lock.
pub(crate) struct State {
    pub tree: Tree,
    pub gate: Gate,
    /// Playouts of this search, including those under way.
    pub playouts: u64,
    pub evaluations: u64,
    pub batches: u64,
    pub deepest: usize,
    pub error: Option<nn::Error>,
}

/// What the threads of one search share.
pub(crate) struct Shared<'a> {
    pub position: &'a Position,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub cache: &'a Cache,
    pub state: Mutex<State>,
    /// Signalled after each batch and each proof, and at the end.
    pub changed: Condvar,
    pub over: AtomicBool,
}

impl Shared<'_> {
    pub(crate) fn is_over(&self) -> bool {
        self.over.load(Relaxed)
    }

    pub(crate) fn end(&self) {
        // Under the lock, so that no thread is between its check and its wait.
        let _state = self.state.lock();
        self.over.store(true, Relaxed);
        self.changed.notify_all();
    }
}

/// Ends the search when it is dropped, so that a panic in one thread leaves no other running.
pub(crate) struct EndOnDrop<'a>(pub &'a Shared<'a>);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}

/// A position that follows paths from the root, replaying only where they differ.
pub(crate) struct Cursor {
    position: Position,
    played: Vec<Move>,
}

impl Cursor {
    pub(crate) fn new(root: &Position) -> Self {
        Self { position: root.clone(), played: Vec::new() }
    }

    pub(crate) fn go(&mut self, path: &Path) -> &Position {
        let shared =
            self.played.iter().zip(path).take_while(|(played, step)| **played == step.1).count();
        self.played.drain(shared..).for_each(|_| self.position.undo());
        for &(_, mv) in &path[shared..] {
            self.position.play(mv);
            self.played.push(mv);
        }
        &self.position
    }
}

pub(crate) struct Worker<'a> {
    shared: &'a Shared<'a>,
    backend: &'a dyn Backend,
    cursor: Cursor,
}

impl State {
    fn record(&mut self, path: &Path, finding: Finding) {
        let evaluated = matches!(finding, Finding::Evaluated(_));
        if self.tree.record(path, finding) && evaluated {
            self.gate.consider(&mut self.tree, path);
        }
        self.deepest = self.deepest.max(path.len());
    }
}

impl<'a> Worker<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, backend: &'a dyn Backend) -> Self {
        Self { shared, backend, cursor: Cursor::new(shared.position) }
    }

    pub(crate) fn run(mut self) {
        let _end = EndOnDrop(self.shared);
        while !self.shared.is_over() {
            self.batch();
        }
    }

    /// Runs one batch. If there was nothing to do, it waits briefly for another thread's.
    pub(crate) fn batch(&mut self) {
        let Shared { settings, limits, cache, state, changed, .. } = self.shared;
        let accelerated = self.backend.is_accelerator();
        // A large batch needs strong steering to find so many different leaves.
        let (usual, virtual_loss) =
            if accelerated { (GPU_BATCH, 1.0) } else { (self.backend.batch_size(), 0.3) };
        let mut size = settings.batch_size.unwrap_or(usual).max(1);
        if !accelerated {
            // In a small tree every result should guide the next choice.
            size = size.min(1 + state.lock().tree.root.visits as usize / 48);
        }

        let (mut queries, mut leaves, mut collisions) =
            (Vec::with_capacity(size), Vec::with_capacity(size), Vec::new());
        let mut known = 0;
        while queries.len() < size && collisions.len() < 2 * size && known < 8 * size {
            let path = {
                let mut state = state.lock();
                let wanted = limits.nodes.is_none_or(|nodes| state.playouts < nodes);
                match wanted.then(|| state.tree.select(settings, virtual_loss)).flatten() {
                    Some(Selection::Leaf(path)) => {
                        state.playouts += 1;
                        path
                    }
                    Some(Selection::Collision(path)) => {
                        collisions.push(path);
                        continue;
                    }
                    None => break,
                }
            };
            match leaf::examine(self.cursor.go(&path), path.len(), settings, cache) {
                Ok(finding) => {
                    state.lock().record(&path, finding);
                    known += 1;
                }
                Err((query, waiting)) => {
                    queries.push(query);
                    leaves.push((path, waiting));
                }
            }
        }

        let answers =
            if queries.is_empty() { Ok(Vec::new()) } else { self.backend.evaluate(&queries) };
        let expanded = leaves.into_iter().zip(answers.iter().flatten());
        let findings: Vec<_> = expanded
            .map(|((path, waiting), answer)| {
                let key = waiting.key;
                let expansion = waiting.expand(answer, settings);
                cache.insert(key, &expansion);
                (path, expansion)
            })
            .collect();

        let mut state = state.lock();
        collisions.iter().for_each(|path| state.tree.release(path));
        for (path, expansion) in findings {
            state.record(&path, Finding::Evaluated(expansion));
        }
        state.evaluations += queries.len() as u64;
        state.batches += u64::from(!queries.is_empty());
        state.error = state.error.take().or(answers.err());
        if queries.is_empty() && known == 0 {
            changed.wait_for(&mut state, std::time::Duration::from_millis(1));
            return;
        }
        let State { gate, tree, playouts, .. } = &mut *state;
        gate.follow_principal_variation(tree);
        if gate.has_work(*playouts) || !collisions.is_empty() {
            changed.notify_all();
        }
    }
}
