//! What a review finds about one move.

use engine::Line;
use schemars::JsonSchema;
use serde::Serialize;
use shogi::Move;
use strum::VariantArray;

use super::quiz::Quiz;
use crate::Language;
use crate::commentary::{Branch, Sentence};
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

    pub(crate) fn of(loss: f32) -> Option<Self> {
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

/// The one thing that a move is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// 好手.
    Good,
    /// 敗着.
    Losing,
    /// It missed or allowed a mate.
    Slip(MateSlip),
    /// It lost win rate.
    Label(Label),
}

impl Mark {
    /// Its name for readers.
    pub fn name(self, language: Language) -> &'static str {
        match self {
            Self::Good => language.pick("Fine move", "好手"),
            Self::Losing => language.pick("Losing move", "敗着"),
            Self::Slip(slip) => slip.name(language),
            Self::Label(label) => label.name(language),
        }
    }
}

/// What a mistake overlooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Oversight {
    Mate(MateSlip),
    /// The better move.
    Chance(Move),
    /// The opponent's best answer.
    Threat(Move),
}

/// One oversight in several of a player's moves running. Its fields are indices of moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Repeat {
    pub(super) oversight: Oversight,
    pub(super) first: usize,
    pub(super) last: usize,
    /// The only one of them that has a commentary.
    pub(super) told_at: usize,
}

/// What is said about a move. It holds no position: each would carry the whole game before it.
pub struct Commentary {
    /// About the position before the move.
    pub sentences: Vec<Sentence>,
    /// Only a turning point has one.
    pub tree: Option<Vec<Branch>>,
    /// For a turning point or a missed mate.
    pub quiz: Option<Quiz>,
    /// For a mistake: the move, and the best play after it.
    pub(super) refutation: Option<Line>,
}

impl Commentary {
    pub(super) fn of_sentences(sentences: Vec<Sentence>) -> Self {
        Self { sentences, tree: None, quiz: None, refutation: None }
    }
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
    /// Its player was lost whatever they played, so it is not blamed.
    pub(super) is_already_lost: bool,
    pub(super) is_losing_move: bool,
    pub(super) is_praised: bool,
    pub(super) repeat: Option<Repeat>,
    /// For a move with a label, a slip or praise, unless it repeats a mistake that is told elsewhere.
    pub commentary: Option<Commentary>,
}

impl Verdict {
    /// What the move's own position shows. The rest needs the whole game, and is set later.
    pub(super) fn new(
        mv: Move,
        phase: Phase,
        loss: f32,
        better: Option<Line>,
        slip: Option<MateSlip>,
    ) -> Self {
        Self {
            mv,
            phase,
            loss,
            better,
            slip,
            is_already_lost: false,
            is_losing_move: false,
            is_praised: false,
            repeat: None,
            commentary: None,
        }
    }

    /// Its label, if it lost enough for one.
    pub(super) fn label(&self) -> Option<Label> {
        Label::of(self.loss)
    }

    /// Its label, unless the game was already lost.
    pub fn blame(&self) -> Option<Label> {
        if self.is_already_lost { None } else { self.label() }
    }

    pub(super) fn is_blamed(&self) -> bool {
        self.blame().is_some() || self.slip.is_some()
    }

    /// What the move is called, if anything.
    pub fn mark(&self) -> Option<Mark> {
        if self.is_praised {
            Some(Mark::Good)
        } else if self.is_losing_move {
            Some(Mark::Losing)
        } else {
            self.slip.map(Mark::Slip).or(self.blame().map(Mark::Label))
        }
    }

    /// If it is one of several moves with the same mistake: the index of the one that is explained.
    pub fn told_at(&self) -> Option<usize> {
        self.repeat.map(|repeat| repeat.told_at)
    }

    pub(super) fn sentences(&self) -> &[Sentence] {
        self.commentary.as_ref().map_or(&[], |commentary| &commentary.sentences)
    }
}

#[test]
fn a_label_starts_at_its_loss() {
    let labels = [0.049, 0.05, 0.1, 0.49, 0.5].map(Label::of);
    let expected = [Label::Inaccuracy, Label::Dubious, Label::Mistake, Label::Blunder].map(Some);
    assert_eq!((labels[0], &labels[1..]), (None, &expected[..]));
}
