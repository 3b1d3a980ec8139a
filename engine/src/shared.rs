//! What the threads of one search share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::{Condvar, Mutex};
use shogi::Position;

use crate::cache::Cache;
use crate::control::Limits;
use crate::gate::Gate;
use crate::settings::Settings;
use crate::tree::Tree;

/// Everything under the search's one lock.
pub(crate) struct State {
    pub tree: Tree,
    pub gate: Gate,
    /// Playouts of this search, including those under way.
    pub playouts: u64,
    pub evaluations: u64,
    pub batches: u64,
    /// The plies from the root to the deepest leaf.
    pub deepest: usize,
    /// The backend's first failure, which ends the search.
    pub error: Option<nn::Error>,
}

impl State {
    pub(crate) fn new(tree: Tree, settings: &Settings) -> Self {
        let gate = Gate::new(settings);
        Self { tree, gate, playouts: 0, evaluations: 0, batches: 0, deepest: 0, error: None }
    }
}

pub(crate) struct Shared<'a> {
    /// The root's position.
    pub position: &'a Position,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    /// The threads that run playouts.
    pub workers: usize,
    pub cache: &'a Cache,
    pub state: Mutex<State>,
    /// Signalled when a thread that waits may have work again, and at the end.
    pub changed: Condvar,
    pub over: AtomicBool,
}

impl Shared<'_> {
    pub(crate) fn is_over(&self) -> bool {
        self.over.load(Relaxed)
    }
}

/// Ends the search when it is dropped, so that a panic in one thread leaves no other running.
pub(crate) struct EndOnDrop<'a>(pub &'a Shared<'a>);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        let Self(shared) = self;
        // The lock ensures that no thread is between its check of `over` and its wait.
        let _state = shared.state.lock();
        shared.over.store(true, Relaxed);
        shared.changed.notify_all();
    }
}
