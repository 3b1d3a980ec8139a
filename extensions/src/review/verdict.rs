//! What a review finds about one move.

use engine::Line;
use schemars::JsonSchema;
use serde::Serialize;
use shogi::Move;
use strum::VariantArray;

use super::quiz::Quiz;
use crate::Language;
use crate::commentary::{Branch, Objection, Sentence};
use crate::concepts::Phase;

/// ShogiHome's names for a move that loses 5, 10, 20 and 50 points of win rate.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
#[allow(missing_docs)]
pub enum Label {
    Inaccuracy,
    Dubious,
    Mistake,
    Blunder,
}

impl Label {
    fn min_loss(self) -> f32 {
        match self {
            Self::Inaccuracy => 0.05,
            Self::Dubious => 0.1,
            Self::Mistake => 0.2,
            Self::Blunder => 0.5,
        }
    }

    pub(super) fn of(loss: f32) -> Option<Self> {
        Self::VARIANTS.iter().copied().rfind(|label| loss >= label.min_loss())
    }

    pub(super) fn name(self, language: Language) -> &'static str {
        match self {
            Self::Inaccuracy => language.pick("Inaccuracy", "緩手"),
            Self::Dubious => language.pick("Dubious", "疑問手"),
            Self::Mistake => language.pick("Mistake", "悪手"),
            Self::Blunder => language.pick("Blunder", "大悪手"),
        }
    }
}

/// A proved mate that a move let go, or let happen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
#[allow(missing_docs)]
pub enum MateSlip {
    Missed,
    Allowed,
}

impl MateSlip {
    fn name(self, language: Language) -> &'static str {
        match self {
            Self::Missed => language.pick("Missed mate", "詰み逃し"),
            Self::Allowed => language.pick("Allowed mate", "頓死"),
        }
    }
}

/// What is said about a move. It holds no position: each would carry the whole game before it.
pub struct Commentary {
    /// About the position before the move.
    pub sentences: Vec<Sentence>,
    /// Only a turning point has one.
    pub tree: Option<Vec<Branch>>,
    /// For a turning point or a missed mate.
    pub quiz: Option<Quiz>,
    pub(super) objection: Objection,
}

/// The judgement of one move.
pub struct Verdict {
    /// The move played.
    pub mv: Move,
    pub(super) phase: Phase,
    /// The win rate that it gave away, on the game's [`super::loss::LossScale`].
    pub(super) loss: f32,
    /// The best other move, if that is better.
    pub better: Option<Line>,
    /// The mate that it missed or allowed.
    pub slip: Option<MateSlip>,
    /// For a move with a label or a slip, and for a turning point.
    pub commentary: Option<Commentary>,
}

impl Verdict {
    /// Its label, if it lost enough for one.
    pub fn label(&self) -> Option<Label> {
        Label::of(self.loss)
    }

    /// What the move is called: its label, then its slip.
    pub fn names(&self, language: Language) -> Vec<&'static str> {
        let label = self.label().map(|label| label.name(language));
        label.into_iter().chain(self.slip.map(|slip| slip.name(language))).collect()
    }

    pub(super) fn is_marked(&self) -> bool {
        self.label().is_some() || self.slip.is_some()
    }
}

#[test]
fn a_label_starts_at_its_loss() {
    let labels = [0.049, 0.05, 0.1, 0.49, 0.5].map(Label::of);
    let expected = [Label::Inaccuracy, Label::Dubious, Label::Mistake, Label::Blunder].map(Some);
    assert_eq!((labels[0], &labels[1..]), (None, &expected[..]));
}
