//! Whether a clause is true of a move.

use super::clause::Variable;
use super::facts::{Facts, MOVED, PieceSet, members};

impl Variable {
    /// The pieces among `candidates` that this variable can stand for.
    pub(super) fn bindings<'a>(
        &'a self,
        facts: &'a Facts,
        candidates: PieceSet,
    ) -> impl Iterator<Item = usize> + 'a {
        let passing =
            self.tests.iter().fold(candidates, |pieces, &test| pieces & facts.passing(test));
        members(passing).filter(move |&piece| {
            self.links
                .iter()
                .all(|(relation, other)| other.holds(facts, facts.related(*relation, piece)))
        })
    }

    fn holds(&self, facts: &Facts, candidates: PieceSet) -> bool {
        candidates != 0 && self.bindings(facts, candidates).next().is_some()
    }

    /// Whether, as a clause, it is true of a move.
    pub(super) fn covers(&self, facts: &Facts) -> bool {
        self.holds(facts, 1 << MOVED)
    }

    /// One piece for each variable, in the order in which the clause names them.
    pub(super) fn witnesses(&self, facts: &Facts, candidates: PieceSet) -> Vec<usize> {
        let Some(piece) = self.bindings(facts, candidates).next() else { return Vec::new() };
        let others = self
            .links
            .iter()
            .flat_map(|(relation, other)| other.witnesses(facts, facts.related(*relation, piece)));
        [piece].into_iter().chain(others).collect()
    }
}
