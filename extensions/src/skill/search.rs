//! Finding clauses as Aleph does: saturate one uncovered example into its bottom clause, search
//! the clauses that generalise it, keep the best, and go on with the examples that are left.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::{Relation, Test, Variable};
use super::facts::{Facts, MOVED, members};

/// Aleph's `i`: how far a variable may be from the head's.
pub(super) const DEPTH: usize = 2;
/// Literals in a body, beside the kind of piece moved.
pub(super) const LENGTH: usize = 6;
/// Aleph's `minpos`.
pub(super) const LEAST_POSITIVES: u32 = 10;
const BEAM: usize = 3;
const STEPS: usize = 3;
/// The seeds for the first clause of a run, and for each later one.
const SEEDS: [usize; 2] = [8, 3];
const MOST_CLAUSES: usize = 10;
/// The noise allowed: a clause may cover any negatives, as long as it is this many times likelier
/// on a positive, and its score, in standard deviations less a price for each literal, is this high.
const LEAST_LIFT: f32 = 1.25;
const LEAST_SCORE: f32 = 2.0;
const LITERAL_PRICE: f32 = 0.4;
const MOST_CACHED: usize = 60_000;

/// One bit for each example.
type Bits = Vec<u64>;

fn bits<T>(examples: &[T], test: impl Fn(&T) -> bool) -> Bits {
    let word = |chunk: &[T]| {
        chunk
            .iter()
            .enumerate()
            .fold(0, |word, (bit, example)| word | u64::from(test(example)) << bit)
    };
    examples.chunks(64).map(word).collect()
}

fn common(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

/// The most specific clause that covers one example: for each piece within reach, the literals
/// that are true of it.
struct Bottom<'a> {
    facts: &'a Facts,
    /// By piece and by depth. A relation comes with one test of its new variable, since alone
    /// it is true of nearly every move and would never be chosen.
    literals: FxHashMap<(usize, usize), Vec<Variable>>,
}

impl Bottom<'_> {
    fn tests(&self, piece: usize, depth: usize) -> impl Iterator<Item = Test> {
        let fits = move |test: &Test| match test {
            Test::ToMoved(_) => depth > 0,
            Test::Until(_) | Test::After(_) => depth == 0,
            // Far from the move, a single file or rank would only memorise an opening.
            Test::File(line) | Test::Rank(line) => depth < DEPTH || *line >= 9,
            _ => true,
        };
        Test::all().filter(move |test| fits(test) && self.facts.passing(*test) >> piece & 1 == 1)
    }

    fn neighbours(&self, piece: usize) -> impl Iterator<Item = (Relation, usize)> {
        let of = move |relation| {
            members(self.facts.related(relation, piece) & !(1 << MOVED))
                .map(move |other| (relation, other))
        };
        Relation::ALL.into_iter().flat_map(of)
    }

    fn saturate(&self, piece: usize, depth: usize) -> Vec<Variable> {
        let mut literals: Vec<Variable> = self.tests(piece, depth).map(Variable::of).collect();
        for (relation, other) in self.neighbours(piece).filter(|_| depth < DEPTH) {
            literals.push(Variable::linked(relation, Variable::default()));
            literals.extend(
                self.tests(other, depth + 1)
                    .map(|test| Variable::linked(relation, Variable::of(test))),
            );
            for (onward, far) in self.neighbours(other).filter(|_| depth + 2 <= DEPTH) {
                let kinds = self.tests(far, DEPTH).filter(|test| matches!(test, Test::Kind(_)));
                literals.extend(kinds.map(|kind| {
                    Variable::linked(relation, Variable::linked(onward, Variable::of(kind)))
                }));
            }
        }
        literals.sort();
        literals.dedup();
        literals
    }

    /// `variable` with one more of the bottom clause's literals, anywhere in it.
    fn refinements(&mut self, variable: &Variable, candidates: u64, depth: usize) -> Vec<Variable> {
        let (facts, mut found) = (self.facts, Vec::new());
        for piece in variable.bindings(facts, candidates) {
            if !self.literals.contains_key(&(piece, depth)) {
                self.literals.insert((piece, depth), self.saturate(piece, depth));
            }
            found.extend(
                self.literals[&(piece, depth)].iter().map(|literal| variable.with(literal)),
            );
            for (index, (relation, other)) in variable.links.iter().enumerate() {
                for refined in self.refinements(other, facts.related(*relation, piece), depth + 1) {
                    let mut changed = variable.clone();
                    changed.links.remove(index);
                    found.push(changed.with(&Variable::linked(*relation, refined)));
                }
            }
        }
        found
    }
}

struct Merit {
    score: f32,
    /// The positives and negatives covered.
    counts: [u32; 2],
    is_acceptable: bool,
}

/// The examples of one kind of piece moved, with their classes.
pub(super) struct Run<'a> {
    examples: Vec<(&'a Facts, usize)>,
    /// The coverage of a body with one test or one link. Any other's is an intersection of these.
    branches: FxHashMap<Variable, Bits>,
}

impl<'a> Run<'a> {
    pub(super) fn new(examples: Vec<(&'a Facts, usize)>) -> Self {
        Self { examples, branches: FxHashMap::default() }
    }

    /// Finds the coverage of every branch of `clauses` that is not known yet. An example's facts
    /// are large, so each is fetched once for all of them.
    fn prepare(&mut self, clauses: &[Variable]) {
        if self.branches.len() > MOST_CACHED {
            self.branches.clear();
        }
        let new: FxHashSet<Variable> = clauses
            .iter()
            .flat_map(branches)
            .filter(|branch| !self.branches.contains_key(branch))
            .collect();
        let mut new: Vec<(Variable, Bits)> =
            new.into_iter().map(|branch| (branch, Bits::new())).collect();
        for chunk in self.examples.chunks(64) {
            new.iter_mut().for_each(|(branch, covered)| {
                covered.extend(bits(chunk, |(facts, _)| branch.covers(facts)))
            });
        }
        self.branches.extend(new);
    }

    fn coverage(&self, clause: &Variable) -> Bits {
        let narrow = |mut covered: Bits, branch| {
            covered
                .iter_mut()
                .zip(&self.branches[&branch])
                .for_each(|(word, other)| *word &= other);
            covered
        };
        branches(clause).fold(vec![u64::MAX; self.examples.len().div_ceil(64)], narrow)
    }

    /// `None` if the clause covers too few positives.
    fn judge(&self, clause: &Variable, sides: [&Bits; 2]) -> Option<Merit> {
        let covered = self.coverage(clause);
        let counts = sides.map(|side| common(&covered, side));
        let ([hits, misses], [positives, negatives]) =
            (counts.map(|count| count as f32), sides.map(|side| common(side, side) as f32));
        let (total, base) = (hits + misses, positives / (positives + negatives));
        let variance = total * base * (1.0 - base) * (1.0 - total / (positives + negatives + 1.0));
        let score =
            (hits - total * base) / variance.sqrt() - LITERAL_PRICE * clause.literals() as f32;
        let is_acceptable =
            score >= LEAST_SCORE && hits / positives >= LEAST_LIFT * misses / negatives;
        (counts[0] >= LEAST_POSITIVES && score.is_finite()).then_some(Merit {
            score,
            counts,
            is_acceptable,
        })
    }

    /// The best clause that covers `seed`, by a beam search from the empty body.
    fn reduce(&mut self, seed: &Facts, sides: [&Bits; 2]) -> Option<Variable> {
        let mut bottom = Bottom { facts: seed, literals: FxHashMap::default() };
        let (mut beam, mut seen, mut best) =
            (vec![Variable::default()], FxHashSet::default(), (f32::MIN, None));
        for _ in 0..STEPS {
            let mut clauses: Vec<Variable> =
                beam.iter().flat_map(|clause| bottom.refinements(clause, 1 << MOVED, 0)).collect();
            clauses.retain(|clause| clause.literals() <= LENGTH && seen.insert(clause.clone()));
            self.prepare(&clauses);
            let mut scored: Vec<_> = clauses
                .into_iter()
                .filter_map(|clause| Some((self.judge(&clause, sides)?, clause)))
                .collect();
            scored.sort_by(|a, b| b.0.score.total_cmp(&a.0.score).then_with(|| a.1.cmp(&b.1)));
            match scored.iter().find(|(merit, _)| merit.is_acceptable) {
                Some((merit, clause)) if merit.score > best.0 => {
                    best = (merit.score, Some(clause.clone()))
                }
                _ if best.1.is_some() => break,
                _ => {}
            }
            // Clauses with the same counts are nearly always the same in other words.
            let mut counted = FxHashSet::default();
            beam = scored
                .into_iter()
                .filter(|(merit, _)| counted.insert(merit.counts))
                .take(BEAM)
                .map(|(_, clause)| clause)
                .collect();
        }
        best.1
    }

    /// The covering loop for one class against all others.
    pub(super) fn induce(&mut self, class: usize) -> Vec<Variable> {
        let (mut positives, negatives) =
            (bits(&self.examples, |it| it.1 == class), bits(&self.examples, |it| it.1 != class));
        let mut seeds: Vec<usize> =
            (0..self.examples.len()).filter(|&index| self.examples[index].1 == class).collect();
        Rng::with_seed(class as u64).shuffle(&mut seeds);
        // As Aleph's `samplesize`: several seeds compete for each clause, since most are typical of nothing.
        let mut found: Vec<Variable> = Vec::new();
        let mut pool: Vec<Variable> = Vec::new();
        let mut seeds = seeds.into_iter();
        for round in 0..MOST_CLAUSES {
            let uncovered =
                seeds.by_ref().filter(|&seed| positives[seed / 64] >> (seed % 64) & 1 == 1);
            for seed in uncovered.take(SEEDS[round.min(1)]).collect::<Vec<_>>() {
                pool.extend(self.reduce(self.examples[seed].0, [&positives, &negatives]));
            }
            self.prepare(&pool);
            let judged = pool.iter().filter_map(|clause| {
                Some((
                    self.judge(clause, [&positives, &negatives])
                        .filter(|merit| merit.is_acceptable)?
                        .score,
                    clause,
                ))
            });
            let Some((_, clause)) = judged.max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            positives
                .iter_mut()
                .zip(self.coverage(clause))
                .for_each(|(word, covered)| *word &= !covered);
            found.push(clause.clone());
        }
        found
    }
}

fn branches(clause: &Variable) -> impl Iterator<Item = Variable> + '_ {
    let links =
        clause.links.iter().map(|(relation, other)| Variable::linked(*relation, other.clone()));
    clause.tests.iter().map(|&test| Variable::of(test)).chain(links)
}
