//! Evaluations by position, so that a transposition costs no second one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::node::{Expansion, edge_bytes};

/// The size of an entry with an endgame's number of moves.
const TYPICAL_ENTRY_BYTES: usize = 600;
/// More would delay `readyok` and add few hits.
const MAX_SLOTS: usize = 1 << 18;

struct Entry {
    key: u64,
    expansion: Expansion,
}

/// Each position has one slot, and a new entry replaces the old one there.
pub(crate) struct Cache {
    slots: Vec<Mutex<Option<Entry>>>,
    edge_bytes: AtomicUsize,
    max_edge_bytes: usize,
}

impl Cache {
    pub(crate) fn new(bytes: usize) -> Self {
        let count = (bytes / TYPICAL_ENTRY_BYTES).clamp(1, MAX_SLOTS);
        let slots: Vec<_> = (0..count).map(|_| Mutex::new(None)).collect();
        Self {
            max_edge_bytes: bytes.saturating_sub(size_of_val(&slots[..])),
            slots,
            edge_bytes: AtomicUsize::new(0),
        }
    }

    fn slot(&self, key: u64) -> &Mutex<Option<Entry>> {
        &self.slots[((u128::from(key) * self.slots.len() as u128) >> 64) as usize]
    }

    pub(crate) fn get(&self, key: u64) -> Option<Expansion> {
        match &*self.slot(key).lock() {
            Some(entry) if entry.key == key => Some(entry.expansion.clone()),
            _ => None,
        }
    }

    pub(crate) fn insert(&self, key: u64, expansion: &Expansion) {
        let mut slot = self.slot(key).lock();
        if let Some(old) = slot.take() {
            self.edge_bytes.fetch_sub(edge_bytes(&old.expansion.edges), Relaxed);
        }
        if self.edge_bytes.load(Relaxed) < self.max_edge_bytes {
            self.edge_bytes.fetch_add(edge_bytes(&expansion.edges), Relaxed);
            *slot = Some(Entry { key, expansion: expansion.clone() });
        }
    }

    pub(crate) fn clear(&mut self) {
        if std::mem::take(self.edge_bytes.get_mut()) > 0 {
            for slot in &mut self.slots {
                *slot.get_mut() = None;
            }
        }
    }
}
