//! Finding clauses as Aleph does: saturate one uncovered example (a seed) into its bottom clause,
//! search the clauses that generalise it, keep the best, and go on with the examples that are left.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bottom::Bottom;
use super::clause::Variable;
use super::facts::{Facts, MOVED};
use super::rules::Tally;
use super::sample::Example;

/// The most literals in a body, beside the kind of piece moved.
pub(super) const MAX_BODY_LITERALS: usize = 6;
/// A clause must cover this many positives. Aleph calls it `minpos`.
pub(super) const MIN_POSITIVES: u32 = 10;
const BEAM_WIDTH: usize = 3;
const BEAM_STEPS: usize = 3;
/// Several seeds compete for each clause, since most moves are typical of nothing. Aleph calls
/// their number `samplesize`.
const SEEDS_FOR_FIRST_CLAUSE: usize = 8;
const SEEDS_FOR_LATER_CLAUSES: usize = 3;
const MAX_CLAUSES: usize = 10;
/// A clause may cover any number of negatives, if it is this many times likelier on a positive.
const MIN_LIFT: f32 = 1.25;
/// See [`Merit::score`].
const MIN_SCORE: f32 = 2.0;
const LITERAL_PRICE: f32 = 0.4;
const MAX_CACHED_BRANCHES: usize = 60_000;

/// One bit for each example.
type ExampleSet = Vec<u64>;

/// The set of the `examples` that pass `test`.
fn set_of<T>(examples: &[T], test: impl Fn(&T) -> bool) -> ExampleSet {
    examples.chunks(64).map(|chunk| word_of(chunk, &test)).collect()
}

/// One word of an [`ExampleSet`], for up to 64 `examples`.
fn word_of<T>(examples: &[T], test: impl Fn(&T) -> bool) -> u64 {
    examples
        .iter()
        .enumerate()
        .fold(0, |word, (bit, example)| word | u64::from(test(example)) << bit)
}

fn size(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

fn intersection_size(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

/// What a clause should cover, and what it should not.
struct Target {
    /// The class's examples that no clause covers yet.
    positives: ExampleSet,
    negatives: ExampleSet,
}

/// How good a clause is.
struct Merit {
    /// By how many standard deviations it covers more positives than chance would, less a price
    /// for each literal.
    score: f32,
    covered: Tally,
    is_acceptable: bool,
}

/// A search on one set of examples.
pub(super) struct Search<'a> {
    examples: Vec<&'a Example<'a>>,
    /// What each of the [`branches`] seen so far covers.
    branches: FxHashMap<Variable, ExampleSet>,
}

impl<'a> Search<'a> {
    pub(super) fn new(examples: Vec<&'a Example<'a>>) -> Self {
        Self { examples, branches: FxHashMap::default() }
    }

    /// Finds the coverage of every branch of `clauses` that is not known yet. An example's facts
    /// are large, so each is fetched from memory once for all the branches.
    fn cache_branches(&mut self, clauses: &[Variable]) {
        if self.branches.len() > MAX_CACHED_BRANCHES {
            self.branches.clear();
        }
        let new: FxHashSet<Variable> = clauses
            .iter()
            .flat_map(branches)
            .filter(|branch| !self.branches.contains_key(branch))
            .collect();
        let mut new: Vec<_> = new.into_iter().map(|branch| (branch, ExampleSet::new())).collect();
        for chunk in self.examples.chunks(64) {
            for (branch, covered) in &mut new {
                covered.push(word_of(chunk, |example| branch.covers(&example.facts)));
            }
        }
        self.branches.extend(new);
    }

    /// The examples that `clause` covers. Its branches must be cached.
    fn coverage(&self, clause: &Variable) -> ExampleSet {
        let mut covered = vec![u64::MAX; self.examples.len().div_ceil(64)];
        for branch in branches(clause) {
            for (word, other) in covered.iter_mut().zip(&self.branches[&branch]) {
                *word &= other;
            }
        }
        covered
    }

    /// The merit of `clause`, or `None` if it covers too few positives.
    fn merit(&self, clause: &Variable, target: &Target) -> Option<Merit> {
        let coverage = self.coverage(clause);
        let covered = Tally {
            positives: intersection_size(&coverage, &target.positives),
            negatives: intersection_size(&coverage, &target.negatives),
        };
        let positives = size(&target.positives) as f32;
        let negatives = size(&target.negatives) as f32;
        let hits = covered.positives as f32;
        let misses = covered.negatives as f32;
        let total = hits + misses;
        let base_rate = positives / (positives + negatives);
        let variance =
            total * base_rate * (1.0 - base_rate) * (1.0 - total / (positives + negatives + 1.0));
        let score =
            (hits - total * base_rate) / variance.sqrt() - LITERAL_PRICE * clause.literals() as f32;
        if covered.positives < MIN_POSITIVES || !score.is_finite() {
            return None;
        }
        let is_acceptable = score >= MIN_SCORE && hits / positives >= MIN_LIFT * misses / negatives;
        Some(Merit { score, covered, is_acceptable })
    }

    /// The best acceptable clause that covers `seed`, by a beam search from the empty body.
    fn best_clause(&mut self, seed: &Facts, target: &Target) -> Option<Variable> {
        let mut bottom = Bottom::new(seed);
        let mut beam = vec![Variable::default()];
        let mut seen = FxHashSet::default();
        let mut best = None;
        let mut best_score = f32::MIN;
        for _ in 0..BEAM_STEPS {
            let mut clauses: Vec<Variable> =
                beam.iter().flat_map(|clause| bottom.refinements(clause, 1 << MOVED, 0)).collect();
            clauses.retain(|clause| {
                clause.literals() <= MAX_BODY_LITERALS && seen.insert(clause.clone())
            });
            self.cache_branches(&clauses);
            let mut ranked: Vec<_> = clauses
                .into_iter()
                .filter_map(|clause| Some((self.merit(&clause, target)?, clause)))
                .collect();
            ranked.sort_by(|(a_merit, a), (b_merit, b)| {
                b_merit.score.total_cmp(&a_merit.score).then_with(|| a.cmp(b))
            });
            if let Some((merit, clause)) = ranked.iter().find(|(merit, _)| merit.is_acceptable)
                && merit.score > best_score
            {
                best = Some(clause.clone());
                best_score = merit.score;
            } else if best.is_some() {
                break;
            }
            // Clauses with the same tally nearly always say the same thing in other words.
            let mut tallies = FxHashSet::default();
            beam = ranked
                .into_iter()
                .filter(|(merit, _)| tallies.insert(merit.covered))
                .take(BEAM_WIDTH)
                .map(|(_, clause)| clause)
                .collect();
        }
        best
    }

    /// The clauses that set `class` apart from all others. Each round takes the best candidate,
    /// and removes the positives that it covers.
    pub(super) fn induce(&mut self, class: usize) -> Vec<Variable> {
        let mut target = Target {
            positives: set_of(&self.examples, |example| example.class == class),
            negatives: set_of(&self.examples, |example| example.class != class),
        };
        let mut seeds: Vec<usize> =
            (0..self.examples.len()).filter(|&index| self.examples[index].class == class).collect();
        Rng::with_seed(class as u64).shuffle(&mut seeds);
        let mut seeds = seeds.into_iter();
        let mut candidates = Vec::new();
        let mut found = Vec::new();
        for round in 0..MAX_CLAUSES {
            let count = if round == 0 { SEEDS_FOR_FIRST_CLAUSE } else { SEEDS_FOR_LATER_CLAUSES };
            let is_uncovered = |&seed: &usize| target.positives[seed / 64] >> (seed % 64) & 1 == 1;
            for seed in seeds.by_ref().filter(is_uncovered).take(count) {
                candidates.extend(self.best_clause(&self.examples[seed].facts, &target));
            }
            self.cache_branches(&candidates);
            let best = candidates
                .iter()
                .filter_map(|clause| Some((self.merit(clause, &target)?, clause)))
                .filter(|(merit, _)| merit.is_acceptable)
                .max_by(|(a, _), (b, _)| a.score.total_cmp(&b.score));
            let Some((_, clause)) = best else { continue };
            for (word, covered) in target.positives.iter_mut().zip(self.coverage(clause)) {
                *word &= !covered;
            }
            found.push(clause.clone());
        }
        found
    }
}

/// Each test and each link of `clause`, as a clause of its own. `clause` covers an example if all of these do.
fn branches(clause: &Variable) -> impl Iterator<Item = Variable> + '_ {
    let links =
        clause.links.iter().map(|(relation, other)| Variable::linked(*relation, other.clone()));
    clause.tests.iter().map(|&test| Variable::of(test)).chain(links)
}
