//! Evaluations by position, so that a transposition costs no second one.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::node::{Expansion, edge_bytes};

/// With so many locks threads seldom meet, and no step of growing or freeing takes long.
const SHARDS: usize = 256;
/// An entry's place in a hash table, which is at least seven sixteenths full.
const ENTRY_BYTES: usize = (size_of::<(u64, Expansion)>() + 1) * 16 / 7;

/// Two generations of entries. When the newer has filled half of the shard's memory, the older is
/// dropped and the newer takes its place.
#[derive(Default)]
struct Shard {
    newer: FxHashMap<u64, Expansion>,
    newer_bytes: usize,
    older: FxHashMap<u64, Expansion>,
}

/// It starts empty and grows as it is filled, so its size costs no time at the start.
pub(crate) struct Cache {
    shards: Vec<Mutex<Shard>>,
    max_generation_bytes: usize,
}

impl Cache {
    pub(crate) fn new(max_bytes: usize) -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            max_generation_bytes: max_bytes / SHARDS / 2,
        }
    }

    fn shard(&self, key: u64) -> &Mutex<Shard> {
        &self.shards[(key >> 32) as usize % SHARDS]
    }

    pub(crate) fn get(&self, key: u64) -> Option<Expansion> {
        let shard = self.shard(key).lock();
        shard.newer.get(&key).or_else(|| shard.older.get(&key)).cloned()
    }

    pub(crate) fn insert(&self, key: u64, expansion: &Expansion) {
        let bytes = ENTRY_BYTES + edge_bytes(&expansion.edges);
        let mut shard = self.shard(key).lock();
        if shard.newer_bytes + bytes > self.max_generation_bytes {
            shard.older = std::mem::take(&mut shard.newer);
            shard.newer_bytes = 0;
        }
        shard.newer_bytes += bytes;
        shard.newer.insert(key, expansion.clone());
    }

    /// Roughly the memory that it holds.
    pub(crate) fn bytes(&mut self) -> usize {
        let older_bytes = self.max_generation_bytes;
        let shard_bytes = |shard: &mut Shard| {
            shard.newer_bytes + if shard.older.is_empty() { 0 } else { older_bytes }
        };
        self.shards.iter_mut().map(Mutex::get_mut).map(shard_bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Inserts `count` entries, and returns whether each is still held afterwards.
    fn fill(max_bytes: usize, count: usize) -> Vec<bool> {
        let cache = Cache::new(max_bytes);
        let expansion = Expansion { edges: [].into(), position_value: 0.5, mate_chance: 0.0 };
        let mut rng = fastrand::Rng::with_seed(1);
        let keys: Vec<u64> = (0..count).map(|_| rng.u64(..)).collect();
        for &key in &keys {
            cache.insert(key, &expansion);
        }
        keys.into_iter().map(|key| cache.get(key).is_some()).collect()
    }

    #[test]
    fn a_large_cache_forgets_nothing() {
        assert!(!fill(256 << 20, 400_000).contains(&false));
    }

    #[test]
    fn a_full_cache_keeps_the_latest_entries_within_its_memory() {
        let is_held = fill(2 << 20, 100_000);
        let held = is_held.iter().filter(|&&is_held| is_held).count();
        assert!(held * (ENTRY_BYTES + edge_bytes(&[])) <= 2 << 20, "{held}");
        assert!(!is_held[97_000..].contains(&false));
    }
}
