//! The bottom clause of an example, from which the search takes its literals.

use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;

use super::clause::{Relation, Test, Variable};
use super::facts::{Facts, MOVED, PieceSet, contains, members};
use super::vocabulary::FIRST_THIRD;

/// How many relations may lie between a variable and the piece just moved. Aleph calls it `i`.
pub(super) const MAX_DEPTH: usize = 2;

/// The most specific clause that covers one example: for each piece within reach, the literals
/// that are true of it.
pub(super) struct Bottom<'a> {
    facts: &'a Facts,
    /// The results of [`Bottom::saturate`] so far, by piece and depth.
    literals: FxHashMap<(usize, usize), Vec<Variable>>,
}

impl<'a> Bottom<'a> {
    pub(super) fn new(facts: &'a Facts) -> Self {
        Self { facts, literals: FxHashMap::default() }
    }

    /// The tests that `piece` passes, and that a variable at `depth` may use.
    fn tests(&self, piece: usize, depth: usize) -> impl Iterator<Item = Test> {
        let fits = move |test: &Test| match test {
            Test::ToMoved(_) => depth > 0,
            Test::Until(_) | Test::After(_) => depth == 0,
            // Far from the move, a single file or rank would only memorise an opening.
            Test::File(line) | Test::Rank(line) => depth < MAX_DEPTH || *line >= FIRST_THIRD,
            _ => true,
        };
        Test::all().filter(move |test| fits(test) && contains(self.facts.passing(*test), piece))
    }

    /// The pieces related to `piece`, apart from the one just moved.
    fn neighbours(&self, piece: usize) -> impl Iterator<Item = (Relation, usize)> {
        let of = move |relation| {
            members(self.facts.related(relation, piece) & !(1 << MOVED))
                .map(move |other| (relation, other))
        };
        Relation::iter().flat_map(of)
    }

    /// All that one step of the search may add to a variable that stands for `piece`. A relation also
    /// comes with a test of its new variable, since alone it is true of nearly every move and would
    /// never be chosen.
    fn saturate(&self, piece: usize, depth: usize) -> Vec<Variable> {
        let mut literals: Vec<Variable> = self.tests(piece, depth).map(Variable::of).collect();
        if depth < MAX_DEPTH {
            for (relation, other) in self.neighbours(piece) {
                let linked = |variable| Variable::linked(relation, variable);
                literals.push(linked(Variable::default()));
                literals.extend(self.tests(other, depth + 1).map(Variable::of).map(linked));
                if depth + 2 > MAX_DEPTH {
                    continue;
                }
                for (onward, far) in self.neighbours(other) {
                    let kinds =
                        self.tests(far, MAX_DEPTH).filter(|test| matches!(test, Test::Kind(_)));
                    literals.extend(
                        kinds.map(|kind| linked(Variable::linked(onward, Variable::of(kind)))),
                    );
                }
            }
        }
        literals.sort();
        literals.dedup();
        literals
    }

    /// Every way to add one of the bottom clause's literals to `variable` or to a variable below it.
    /// `variable` is at `depth`, and stands for one of `candidates`.
    pub(super) fn refinements(
        &mut self,
        variable: &Variable,
        candidates: PieceSet,
        depth: usize,
    ) -> Vec<Variable> {
        let facts = self.facts;
        let mut found = Vec::new();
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
