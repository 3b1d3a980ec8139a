//! Evaluations by position, so that a transposition costs no second one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::node::{Expansion, edge_bytes};

/// An entry with an endgame's number of moves.
const TYPICAL_BYTES: usize = 600;
/// More would delay `readyok` and add few hits.
const MAX_SLOTS: usize = 1 << 18;

pub(crate) struct Cache {
    slots: Vec<Mutex<Option<(u64, Expansion)>>>,
    /// The bytes of edges held, and their limit.
    used: AtomicUsize,
    limit: usize,
}

impl Cache {
    pub(crate) fn new(bytes: usize) -> Self {
        let slots: Vec<_> =
            (0..(bytes / TYPICAL_BYTES).clamp(1, MAX_SLOTS)).map(|_| Mutex::new(None)).collect();
        Self {
            limit: bytes.saturating_sub(size_of_val(&slots[..])),
            slots,
            used: AtomicUsize::new(0),
        }
    }

    fn slot(&self, key: u64) -> &Mutex<Option<(u64, Expansion)>> {
        &self.slots[((u128::from(key) * self.slots.len() as u128) >> 64) as usize]
    }

    pub(crate) fn get(&self, key: u64) -> Option<Expansion> {
        self.slot(key)
            .lock()
            .as_ref()
            .filter(|(stored, _)| *stored == key)
            .map(|(_, expansion)| expansion.clone())
    }

    pub(crate) fn insert(&self, key: u64, expansion: &Expansion) {
        let mut slot = self.slot(key).lock();
        if let Some((_, old)) = slot.take() {
            self.used.fetch_sub(edge_bytes(&old.edges), Relaxed);
        }
        if self.used.load(Relaxed) < self.limit {
            self.used.fetch_add(edge_bytes(&expansion.edges), Relaxed);
            *slot = Some((key, expansion.clone()));
        }
    }

    pub(crate) fn clear(&mut self) {
        if std::mem::take(self.used.get_mut()) > 0 {
            self.slots.iter_mut().for_each(|slot| *slot.get_mut() = None);
        }
    }
}
