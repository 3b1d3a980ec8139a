//! The transposition table: keyed by board, so that one hand's result can serve another.
//!
//! It is open-addressed, and all of a board's hands lie in one run of slots. Threads share it
//! without locks: a slot's key is stored XORed with its data, so a torn slot matches nothing, and
//! a lost write loses only knowledge. It starts small and doubles up to its limit; from then on
//! it drops the entries that cost least.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::cycles::Cycle;
use crate::hand::Hand;
use crate::node::{NEVER, Outcome};

pub(crate) const MAX_NUMBER: u32 = (1 << 18) - 1;
const SMALLEST: usize = 1 << 12;
const LONGEST_RUN: usize = 4096;
const GENERATIONS: u64 = 1 << 10;
const EFFORTS: usize = 1 << 11;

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
    /// Bounds on the length of the mate.
    at_most: u16,
    at_least: u16,
    numbers: [u32; 2],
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
            numbers: [field(b, 28, 18), field(b, 46, 18)],
        }
    }

    #[inline(always)]
    fn add_effort(&mut self, nodes: u64) {
        const ONE: u32 = 1_f32.to_bits();
        let total = f32::from_bits(ONE + (u32::from(self.effort) << 17)) + nodes as f32;
        self.effort = ((total.to_bits() - ONE).div_ceil(1 << 17)).min(EFFORTS as u32 - 1) as u16;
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
        let Entry { hand, cyclic, depth, effort, at_most, at_least, numbers: [proof, disproof] } =
            entry;
        let a = u64::from(hand.0)
            | u64::from(cyclic) << 30
            | u64::from(depth) << 31
            | u64::from(effort) << 43
            | generation << 54;
        let b = u64::from(at_most)
            | u64::from(at_least) << 14
            | u64::from(proof) << 28
            | u64::from(disproof) << 46;
        self.0.iter().zip([key ^ a ^ b, a, b]).for_each(|(word, value)| word.store(value, Relaxed));
    }
}

/// What is asked of the table.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub key: u64,
    pub hand: Hand,
    pub depth: u16,
    /// A disproof must rule out mates up to this length.
    pub plies: u16,
    /// A proof may be up to this long.
    pub accepted: u16,
}

/// What the table knows of a position that it cannot decide.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    pub numbers: [u32; 2],
    /// The numbers are this very position's.
    pub searched: bool,
    /// The numbers come from nearer the root, so they may count this node's own ancestors.
    pub old: bool,
    pub cyclic: bool,
    /// It is mate, but not known to be short enough.
    pub mates: bool,
}

pub(crate) struct Table {
    slots: Vec<Slot>,
    limit: usize,
    generation: u64,
    used: AtomicUsize,
}

impl Table {
    pub(crate) fn new(bytes: usize) -> Self {
        let mut table = Self {
            slots: Vec::new(),
            limit: (bytes / size_of::<Slot>()).max(SMALLEST),
            generation: 1,
            used: 0.into(),
        };
        table.slots.resize_with(SMALLEST, Slot::default);
        table
    }

    fn next_generation(&mut self) -> u64 {
        *self.used.get_mut() = 0;
        let next = self.generation % (GENERATIONS - 1) + 1;
        std::mem::replace(&mut self.generation, next)
    }

    pub(crate) fn clear(&mut self) {
        self.slots.truncate(SMALLEST);
        self.next_generation();
        if self.generation == 1 {
            self.slots.fill_with(Slot::default);
        }
    }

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
    pub(crate) fn touch(&self, key: u64) {
        self.slots[self.home(key)].0[1].load(Relaxed);
    }

    #[inline(always)]
    pub(crate) fn ask(&self, question: Question) -> Result<Outcome, Hints> {
        let Question { key, hand, depth, plies, accepted } = question;
        let (mut hints, mut proof, mut index) = (Hints::default(), None::<Entry>, self.home(key));
        for _ in 0..LONGEST_RUN {
            let Some((found, entry)) = self.slots[index].read(self.generation) else { break };
            index = self.next(index);
            if found != key {
                continue;
            }
            let (richer, poorer) = (hand.covers(entry.hand), entry.hand.covers(hand));
            if poorer && entry.at_least > plies {
                return Ok(Outcome::Refuted {
                    hand: entry.hand,
                    plies: entry.at_least,
                    cycle: Cycle::NONE,
                });
            }
            if richer && entry.at_most < proof.map_or(NEVER, |proof| proof.at_most) {
                proof = Some(entry);
            }
            let same = richer && poorer;
            hints.searched |= same && entry.numbers[0] > 0;
            hints.cyclic |= same && entry.cyclic;
            // A mate is no easier with a poorer hand, and no easier to refute with a richer one.
            for (side, applies) in [poorer, richer].into_iter().enumerate() {
                if applies
                    && (same || entry.depth <= depth)
                    && entry.numbers[side] > hints.numbers[side]
                {
                    hints.numbers[side] = entry.numbers[side];
                    hints.old |= entry.depth < depth;
                }
            }
        }
        match proof {
            Some(proof) if proof.at_most <= accepted => {
                Ok(Outcome::Proved { hand: proof.hand, plies: proof.at_most })
            }
            _ => Err(Hints { mates: proof.is_some(), ..hints }),
        }
    }

    /// Records what `nodes` of search found. Returns whether a new slot was taken.
    #[inline]
    pub(crate) fn store(
        &self,
        key: u64,
        actual: Hand,
        depth: u16,
        nodes: u64,
        outcome: Outcome,
    ) -> bool {
        let hand = match outcome {
            Outcome::Proved { hand, .. } | Outcome::Refuted { hand, cycle: Cycle::NONE, .. } => {
                hand
            }
            _ => actual,
        };
        let depth = depth.min(4095);
        let mut entry = Entry {
            hand,
            cyclic: false,
            depth,
            effort: 0,
            at_most: NEVER,
            at_least: 0,
            numbers: [0; 2],
        };
        let (mut index, mut spare, mut is_new) = (self.home(key), None, false);
        for _ in 0..LONGEST_RUN {
            match self.slots[index].read(self.generation) {
                None => {
                    is_new = spare.is_none();
                    if let Some((slot, effort)) = spare {
                        (index, entry.effort) = (slot, effort);
                    }
                    break;
                }
                Some((found, old)) if found == key && old.hand == hand => {
                    entry = Entry { depth: depth.min(old.depth), ..old };
                    break;
                }
                // The result replaces the numbers that were kept while it was being sought.
                Some((found, old))
                    if found == key
                        && old.hand == actual
                        && old.at_most == NEVER
                        && old.at_least == 0 =>
                {
                    spare = Some((index, old.effort));
                }
                _ => {}
            }
            index = self.next(index);
        }
        entry.add_effort(nodes);
        entry.numbers = [0; 2];
        match outcome {
            Outcome::Open(numbers) => entry.numbers = numbers,
            Outcome::Proved { plies, .. } => entry.at_most = entry.at_most.min(plies),
            Outcome::Refuted { plies, cycle: Cycle::NONE, .. } => {
                entry.at_least = entry.at_least.max(plies)
            }
            Outcome::Refuted { .. } => entry.cyclic = true,
        }
        self.slots[index].write(self.generation, key, entry);
        is_new
    }

    /// Forgets how hard each position seemed, and how long its mate is at least. Proofs and
    /// disproofs stay.
    pub(crate) fn keep_only_verdicts(&mut self) {
        for slot in &self.slots {
            if let Some((key, entry)) = slot.read(self.generation)
                && entry.at_least < NEVER
            {
                slot.write(self.generation, key, Entry { at_least: 0, numbers: [0; 2], ..entry });
            }
        }
    }

    /// Counts newly taken slots, and tells whether it is time for [`Table::make_room`].
    pub(crate) fn is_crowded_after(&self, taken: usize) -> bool {
        let percent = if self.slots.len() < self.limit { 35 } else { 65 };
        (self.used.fetch_add(taken, Relaxed) + taken) * 100 > self.slots.len() * percent
    }

    /// The entries, per mille of the limit.
    pub(crate) fn fill(&self) -> u32 {
        (self.used.load(Relaxed) * 1000 / self.limit).min(1000) as u32
    }

    /// Grows, or else drops the cheaper half of the entries. Cancelling loses the rest.
    pub(crate) fn make_room(&mut self, cancelled: impl Fn() -> bool) {
        let old_len = self.slots.len();
        let wanted = self.limit.min(old_len * 4);
        if self.slots.try_reserve_exact(wanted - old_len).is_err() {
            self.limit = old_len;
        }
        while self.slots.len() < wanted.min(self.limit)
            && !(self.slots.len() > old_len && cancelled())
        {
            self.slots.resize_with(wanted.min(self.slots.len() + (1 << 18)), Slot::default);
        }
        let cheapest = if self.slots.len() > old_len { 0 } else { self.median_effort() + 1 };
        // Entries move in place: one that lands on an entry not yet moved carries that one on.
        let old = self.next_generation();
        for start in (0..old_len).rev() {
            if start % (1 << 16) == 1 << 15 && cancelled() {
                break;
            }
            let mut carried = self.slots[start].read(old);
            if self.slots[start].read(self.generation).is_none() {
                self.slots[start] = Slot::default();
            }
            while let Some((key, entry)) = carried.filter(|(_, entry)| worth(entry) >= cheapest) {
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

    fn median_effort(&self) -> u16 {
        let sample = self.slots.iter().take(1 << 16).filter_map(|slot| slot.read(self.generation));
        let mut efforts: Vec<u16> = sample.map(|(_, entry)| worth(&entry)).collect();
        efforts.sort_unstable();
        efforts.get(efforts.len() / 2).copied().unwrap_or(0)
    }
}

/// A proof is worth eight times its effort: the answer line is read from proofs.
fn worth(entry: &Entry) -> u16 {
    entry.effort + if entry.at_most < NEVER { 3 << 6 } else { 0 }
}
