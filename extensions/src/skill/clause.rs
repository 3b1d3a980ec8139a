//! The language of rules: a tree of variables, joined by relations and narrowed by tests.

use serde::{Deserialize, Serialize};

use super::vocabulary::{KINDS_PER_SIDE, KING_DISTANCES, LINES, STAGES};

/// A relation from one piece to others. Its name in snake case is its Prolog predicate.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Relation {
    /// Those that it attacks or guards.
    Effect,
    /// Those that attack or guard it.
    EffectedBy,
    /// Those on the eight squares around it.
    Adjacent,
    /// The one that its move captured.
    Captures,
    /// Those that it attacked or guarded before its move, and now does not.
    Left,
    /// The piece of the opponent's reply, on its new square.
    Next,
}

/// Something true of one piece. The numbers are explained in [`super::vocabulary`].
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
    /// At most so many squares from the enemy's king.
    EnemyKing(u8),
    /// It has this relation to the piece just moved.
    ToMoved(Relation),
    /// The move's number is at most this.
    Until(u16),
    /// The move's number is above this.
    After(u16),
}

/// A variable that stands for a piece, with all that a clause says about it. The variable for the
/// piece just moved is the root of the tree, and so is the whole body of the clause.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Variable {
    /// What is true of the piece. They are sorted, with at most one of each variant of [`Test`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Test>,
    /// The variables for related pieces, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<(Relation, Variable)>,
}

impl Test {
    /// Every test that a clause may use.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let flags =
            [true, false].into_iter().flat_map(|flag| [Self::Dropped(flag), Self::Promotes(flag)]);
        let relations =
            [Relation::Effect, Relation::EffectedBy, Relation::Captures].map(Self::ToMoved);
        (0..2 * KINDS_PER_SIDE)
            .map(Self::Kind)
            .chain((0..LINES).flat_map(|line| [Self::File(line), Self::Rank(line)]))
            .chain(flags)
            .chain([Self::CapturesNothing, Self::Checks, Self::Unguarded])
            .chain(
                KING_DISTANCES
                    .into_iter()
                    .flat_map(|distance| [Self::OwnKing(distance), Self::EnemyKing(distance)]),
            )
            .chain(relations)
            .chain(STAGES.into_iter().flat_map(|stage| [Self::Until(stage), Self::After(stage)]))
    }
}

impl Variable {
    pub(super) fn of(test: Test) -> Self {
        Self { tests: vec![test], links: Vec::new() }
    }

    pub(super) fn linked(relation: Relation, other: Self) -> Self {
        Self { tests: Vec::new(), links: vec![(relation, other)] }
    }

    /// This variable with the literals of `more` added. A new test replaces one of the same variant.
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

    /// The number of tests and links in the whole tree.
    pub(super) fn literals(&self) -> usize {
        self.tests.len() + self.links.iter().map(|(_, other)| 1 + other.literals()).sum::<usize>()
    }

    pub(super) fn kind(&self) -> Option<u8> {
        self.tests
            .iter()
            .find_map(|test| if let Test::Kind(kind) = test { Some(*kind) } else { None })
    }

    /// Whether every test is one of [`Test::all`].
    pub(super) fn is_valid(&self) -> bool {
        self.tests.iter().all(|test| Test::all().any(|known| known == *test))
            && self.links.iter().all(|(_, other)| other.is_valid())
    }
}
