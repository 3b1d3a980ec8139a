//! The language of rules: a tree of variables, joined by relations and narrowed by tests.

use serde::{Deserialize, Serialize};

use super::facts::{Facts, MOVED, members};

/// From one piece to others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relation {
    /// Those that it attacks or guards.
    Effect,
    /// Those that attack or guard it.
    EffectedBy,
    Adjacent,
    /// The one that its move captured.
    Captures,
    /// Those that it attacked or guarded before its move, and now does not.
    Left,
    /// The piece of the opponent's reply, on its new square.
    Next,
}

/// Something true of one piece. Numbers index the tables of [`super::facts`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Test {
    Kind(u8),
    File(u8),
    Rank(u8),
    Dropped(bool),
    Promotes(bool),
    CapturesNothing,
    Checks,
    Unguarded,
    /// At most so many squares from the mover's king.
    OwnKing(u8),
    EnemyKing(u8),
    /// It has this relation to the piece just moved.
    ToMoved(Relation),
    /// The move's number is at most this, or above it.
    Until(u16),
    After(u16),
}

/// A variable, and the body of a clause if it stands for the piece just moved.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Variable {
    /// Sorted, with at most one of each sort.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Test>,
    /// Sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<(Relation, Variable)>,
}

impl Relation {
    pub(super) const ALL: [Self; 6] =
        [Self::Effect, Self::EffectedBy, Self::Adjacent, Self::Captures, Self::Left, Self::Next];
}

impl Variable {
    pub(super) fn of(test: Test) -> Self {
        Self { tests: vec![test], links: Vec::new() }
    }

    pub(super) fn linked(relation: Relation, other: Self) -> Self {
        Self { tests: Vec::new(), links: vec![(relation, other)] }
    }

    /// With the literals of `more`, whose tests replace any of their sort.
    pub(super) fn with(&self, more: &Self) -> Self {
        let is_kept = |test: &&Test| {
            more.tests
                .iter()
                .all(|new| std::mem::discriminant(new) != std::mem::discriminant(*test))
        };
        let mut both = Self {
            tests: self.tests.iter().filter(is_kept).chain(&more.tests).copied().collect(),
            links: [&self.links[..], &more.links].concat(),
        };
        both.tests.sort();
        both.links.sort();
        both.links.dedup();
        both
    }

    pub(super) fn literals(&self) -> usize {
        self.tests.len() + self.links.iter().map(|(_, other)| 1 + other.literals()).sum::<usize>()
    }

    pub(super) fn kind(&self) -> Option<u8> {
        self.tests
            .iter()
            .find_map(|test| if let Test::Kind(kind) = test { Some(*kind) } else { None })
    }

    /// Whether every test is one that the facts know.
    pub(super) fn is_valid(&self) -> bool {
        self.tests.iter().all(|test| Test::all().any(|known| known == *test))
            && self.links.iter().all(|(_, other)| other.is_valid())
    }

    /// The pieces among `candidates` that it can stand for.
    pub(super) fn bindings<'a>(
        &'a self,
        facts: &'a Facts,
        candidates: u64,
    ) -> impl Iterator<Item = usize> + 'a {
        let passing =
            self.tests.iter().fold(candidates, |pieces, &test| pieces & facts.passing(test));
        members(passing).filter(move |&piece| {
            self.links
                .iter()
                .all(|(relation, other)| other.holds(facts, facts.related(*relation, piece)))
        })
    }

    fn holds(&self, facts: &Facts, candidates: u64) -> bool {
        candidates != 0 && self.bindings(facts, candidates).next().is_some()
    }

    /// Whether, as a clause, it is true of a move.
    pub(super) fn covers(&self, facts: &Facts) -> bool {
        self.holds(facts, 1 << MOVED)
    }

    /// One piece for each variable, in the order in which the clause names them.
    pub(super) fn witnesses(&self, facts: &Facts, candidates: u64) -> Vec<usize> {
        let Some(piece) = self.bindings(facts, candidates).next() else { return Vec::new() };
        let others = self
            .links
            .iter()
            .flat_map(|(relation, other)| other.witnesses(facts, facts.related(*relation, piece)));
        [piece].into_iter().chain(others).collect()
    }
}
