//! The transposition table: keyed by board, so that one hand's result can serve another.
//!
//! It is open-addressed, and all of a board's hands lie in one run of slots. Threads share it
//! without locks: a slot's key is stored XORed with its data, so a torn slot matches nothing, and
//! a lost write loses only knowledge. It starts small and grows up to its limit; from then on
//! it drops the entries that cost least.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::bits::{ATTACKER, DEFENDER};
use crate::cycles::Cycle;
use crate::hand::Hand;
use crate::node::{INFINITE_PLIES, Outcome};
use crate::numbers::Numbers;

/// The greatest proof or disproof number that a slot can hold.
pub(crate) const MAX_NUMBER: u32 = (1 << 18) - 1;
const MIN_SLOTS: usize = 1 << 12;
/// The most slots that one lookup reads.
const MAX_RUN_SLOTS: usize = 4096;
/// Moving on to the next generation empties every slot without writing to it.
const GENERATIONS: u64 = 1 << 10;
const MAX_EFFORT: u32 = (1 << 11) - 1;
const MAX_STORED_DEPTH: u16 = (1 << 12) - 1;

/// ```text
/// word 0: key ^ word 1 ^ word 2
/// word 1: hand 30 | cyclic 1 | depth 12 | effort 11 | generation 10   (another generation: empty)
/// word 2: at most 14 | at least 14 | proof number 18 | disproof number 18   (0: none)
/// ```
#[derive(Default)]
struct Slot([AtomicU64; 3]);
const _: () = assert!(size_of::<Slot>() == 24);

#[derive(Clone, Copy)]
struct Entry {
    hand: Hand,
    /// Some path has a disproof of it in [`crate::cycles`].
    cyclic: bool,
    /// The least depth at which it was seen.
    depth: u16,
    /// The nodes spent on it, as a float of 5 exponent and 6 fraction bits.
    effort: u16,
    /// There is a mate within so many plies. `INFINITE_PLIES` if none is proved.
    at_most: u16,
    /// There is no mate in fewer plies. `INFINITE_PLIES` if there is no mate at all.
    at_least: u16,
    numbers: Numbers,
}

impl Entry {
    #[inline(always)]
    fn unpack(a: u64, b: u64) -> Self {
        let field = |word: u64, shift: u32, bits: u32| (word >> shift & ((1 << bits) - 1)) as u32;
        Self {
            hand: Hand(field(a, 0, 30)),
            cyclic: field(a, 30, 1) == 1,
            depth: field(a, 31, 12) as u16,
            effort: field(a, 43, 11) as u16,
            at_most: field(b, 0, 14) as u16,
            at_least: field(b, 14, 14) as u16,
            numbers: Numbers::new(field(b, 28, 18), field(b, 46, 18)),
        }
    }

    #[inline(always)]
    fn add_effort(&mut self, nodes: u64) {
        const ONE: u32 = 1_f32.to_bits();
        let total = f32::from_bits(ONE + (u32::from(self.effort) << 17)) + nodes as f32;
        self.effort = ((total.to_bits() - ONE).div_ceil(1 << 17)).min(MAX_EFFORT) as u16;
    }
}

impl Slot {
    #[inline(always)]
    fn read(&self, generation: u64) -> Option<(u64, Entry)> {
        let [check, a, b] = [0, 1, 2].map(|word| self.0[word].load(Relaxed));
        (a >> 54 == generation).then(|| (check ^ a ^ b, Entry::unpack(a, b)))
    }

    #[inline(always)]
    fn write(&self, generation: u64, key: u64, entry: Entry) {
        let Entry { hand, cyclic, depth, effort, at_most, at_least, numbers } = entry;
        let a = u64::from(hand.0)
            | u64::from(cyclic) << 30
            | u64::from(depth) << 31
            | u64::from(effort) << 43
            | generation << 54;
        let b = u64::from(at_most)
            | u64::from(at_least) << 14
            | u64::from(numbers.proof()) << 28
            | u64::from(numbers.disproof()) << 46;
        for (word, value) in self.0.iter().zip([key ^ a ^ b, a, b]) {
            word.store(value, Relaxed);
        }
    }
}

/// A position to look up, and the results that would decide it.
#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub key: u64,
    pub hand: Hand,
    /// Its distance from the root.
    pub depth: u16,
    /// A disproof must rule out mates up to this length.
    pub plies: u16,
    /// A proof may be up to this long.
    pub max_proof_plies: u16,
}

/// The result of a lookup.
pub(crate) enum Lookup {
    Decided(Outcome),
    Undecided(Hints),
}

/// What the table knows of a position that it cannot decide.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    pub numbers: Numbers,
    /// The numbers are those of this position, not only of its board with another hand.
    pub searched: bool,
    /// The numbers come from nearer the root, so they may count this node's own ancestors.
    pub from_shallower: bool,
    /// Some path has a disproof of it in [`crate::cycles`].
    pub cyclic: bool,
    /// It is mate, but not known to be short enough.
    pub has_longer_mate: bool,
}

pub(crate) struct Table {
    slots: Vec<Slot>,
    max_slots: usize,
    generation: u64,
    used: AtomicUsize,
}

impl Table {
    pub(crate) fn new(bytes: usize) -> Self {
        let mut table = Self {
            slots: Vec::new(),
            max_slots: (bytes / size_of::<Slot>()).max(MIN_SLOTS),
            generation: 1,
            used: 0.into(),
        };
        table.slots.resize_with(MIN_SLOTS, Slot::default);
        table
    }

    /// Empties every slot by starting a new generation, and returns the old one.
    fn next_generation(&mut self) -> u64 {
        *self.used.get_mut() = 0;
        let next = self.generation % (GENERATIONS - 1) + 1;
        std::mem::replace(&mut self.generation, next)
    }

    pub(crate) fn clear(&mut self) {
        self.slots.truncate(MIN_SLOTS);
        self.next_generation();
        if self.generation == 1 {
            self.slots.fill_with(Slot::default);
        }
    }

    /// The first slot of a key's run.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn next(&self, index: usize) -> usize {
        if index + 1 == self.slots.len() { 0 } else { index + 1 }
    }

    /// Reads a key's first slot, so that the cache misses of several keys overlap.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        self.slots[self.home(key)].0[1].load(Relaxed);
    }

    #[inline(always)]
    pub(crate) fn look_up(&self, query: Query) -> Lookup {
        let Query { key, hand, depth, plies, max_proof_plies } = query;
        let mut hints = Hints::default();
        let mut proof: Option<Entry> = None;
        let mut index = self.home(key);
        for _ in 0..MAX_RUN_SLOTS {
            let Some((found, entry)) = self.slots[index].read(self.generation) else { break };
            index = self.next(index);
            if found != key {
                continue;
            }
            let richer = hand.covers(entry.hand);
            let poorer = entry.hand.covers(hand);
            if poorer && entry.at_least > plies {
                return Lookup::Decided(Outcome::Disproved {
                    hand: entry.hand,
                    plies: entry.at_least,
                    cycle: Cycle::NONE,
                });
            }
            if richer && entry.at_most < proof.map_or(INFINITE_PLIES, |proof| proof.at_most) {
                proof = Some(entry);
            }
            let same = richer && poorer;
            hints.searched |= same && entry.numbers.proof() > 0;
            hints.cyclic |= same && entry.cyclic;
            // A mate is no easier with a poorer hand, and no easier to disprove with a richer one.
            for (side, applies) in [(ATTACKER, poorer), (DEFENDER, richer)] {
                if applies
                    && (same || entry.depth <= depth)
                    && entry.numbers[side] > hints.numbers[side]
                {
                    hints.numbers[side] = entry.numbers[side];
                    hints.from_shallower |= entry.depth < depth;
                }
            }
        }
        match proof {
            Some(proof) if proof.at_most <= max_proof_plies => {
                Lookup::Decided(Outcome::Proved { hand: proof.hand, plies: proof.at_most })
            }
            _ => Lookup::Undecided(Hints { has_longer_mate: proof.is_some(), ..hints }),
        }
    }

    /// Records what `nodes` of search found. A proof or disproof is stored under its own hand, and
    /// anything else under `actual_hand`. Returns whether a new slot was taken.
    #[inline]
    pub(crate) fn store(
        &self,
        key: u64,
        actual_hand: Hand,
        depth: u16,
        nodes: u64,
        outcome: Outcome,
    ) -> bool {
        let hand = match outcome {
            Outcome::Proved { hand, .. } | Outcome::Disproved { hand, cycle: Cycle::NONE, .. } => {
                hand
            }
            _ => actual_hand,
        };
        let depth = depth.min(MAX_STORED_DEPTH);
        let mut entry = Entry {
            hand,
            cyclic: false,
            depth,
            effort: 0,
            at_most: INFINITE_PLIES,
            at_least: 0,
            numbers: Numbers::NONE,
        };
        let mut index = self.home(key);
        let mut reusable = None;
        let mut is_new = false;
        for _ in 0..MAX_RUN_SLOTS {
            match self.slots[index].read(self.generation) {
                None => {
                    is_new = reusable.is_none();
                    if let Some((slot, effort)) = reusable {
                        index = slot;
                        entry.effort = effort;
                    }
                    break;
                }
                Some((found, old)) if found == key && old.hand == hand => {
                    entry = Entry { depth: depth.min(old.depth), ..old };
                    break;
                }
                // A proof or disproof may take over the slot that held the numbers of its search.
                Some((found, old))
                    if found == key
                        && old.hand == actual_hand
                        && old.at_most == INFINITE_PLIES
                        && old.at_least == 0 =>
                {
                    reusable = Some((index, old.effort));
                }
                _ => {}
            }
            index = self.next(index);
        }
        entry.add_effort(nodes);
        entry.numbers = Numbers::NONE;
        match outcome {
            Outcome::Open(numbers) => entry.numbers = numbers,
            Outcome::Proved { plies, .. } => entry.at_most = entry.at_most.min(plies),
            Outcome::Disproved { plies, cycle: Cycle::NONE, .. } => {
                entry.at_least = entry.at_least.max(plies)
            }
            Outcome::Disproved { .. } => entry.cyclic = true,
        }
        self.slots[index].write(self.generation, key, entry);
        is_new
    }

    /// Forgets how hard each position seemed, and how long its mate is at least. Proofs and
    /// disproofs stay.
    pub(crate) fn forget_undecided(&mut self) {
        for slot in &self.slots {
            if let Some((key, entry)) = slot.read(self.generation)
                && entry.at_least < INFINITE_PLIES
            {
                slot.write(
                    self.generation,
                    key,
                    Entry { at_least: 0, numbers: Numbers::NONE, ..entry },
                );
            }
        }
    }

    /// Counts newly taken slots, and tells whether it is time for [`Table::make_room`].
    pub(crate) fn is_crowded_after(&self, taken: usize) -> bool {
        let percent = if self.slots.len() < self.max_slots { 35 } else { 65 };
        (self.used.fetch_add(taken, Relaxed) + taken) * 100 > self.slots.len() * percent
    }

    /// The entries, per mille of the limit.
    pub(crate) fn fill(&self) -> u32 {
        (self.used.load(Relaxed) * 1000 / self.max_slots).min(1000) as u32
    }

    /// Grows, or at the limit drops the cheaper half of the entries. If it is cancelled, the
    /// entries not yet moved are lost.
    pub(crate) fn make_room(&mut self, cancelled: impl Fn() -> bool) {
        let old_len = self.slots.len();
        let wanted = self.max_slots.min(old_len * 4);
        if self.slots.try_reserve_exact(wanted - old_len).is_err() {
            self.max_slots = old_len;
        }
        while self.slots.len() < wanted.min(self.max_slots)
            && !(self.slots.len() > old_len && cancelled())
        {
            self.slots.resize_with(wanted.min(self.slots.len() + (1 << 18)), Slot::default);
        }
        let min_worth = if self.slots.len() > old_len { 0 } else { self.median_worth() + 1 };
        // Entries are rehashed in place. If one lands on an entry of the old generation, that entry
        // is picked up and moved next.
        let old = self.next_generation();
        for start in (0..old_len).rev() {
            if start % (1 << 16) == 1 << 15 && cancelled() {
                break;
            }
            let mut carried = self.slots[start].read(old);
            if self.slots[start].read(self.generation).is_none() {
                self.slots[start] = Slot::default();
            }
            while let Some((key, entry)) = carried.filter(|(_, entry)| worth(entry) >= min_worth) {
                let mut index = self.home(key);
                while self.slots[index].read(self.generation).is_some() {
                    index = self.next(index);
                }
                carried = self.slots[index].read(old);
                self.slots[index].write(self.generation, key, entry);
                *self.used.get_mut() += 1;
            }
        }
    }

    fn median_worth(&self) -> u16 {
        let sample = self.slots.iter().take(1 << 16).filter_map(|slot| slot.read(self.generation));
        let mut worths: Vec<u16> = sample.map(|(_, entry)| worth(&entry)).collect();
        worths.sort_unstable();
        worths.get(worths.len() / 2).copied().unwrap_or(0)
    }
}

/// How much an entry is worth keeping, on the scale of `effort`. A proof counts eight times (3 more
/// in the exponent), because the answer line is read from proofs.
fn worth(entry: &Entry) -> u16 {
    entry.effort + if entry.at_most < INFINITE_PLIES { 3 << 6 } else { 0 }
}
