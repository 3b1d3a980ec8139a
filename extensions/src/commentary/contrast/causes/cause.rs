//! What a cause consists of, and what it yields.

use shogi::Square;

use crate::Text;
use crate::commentary::contrast::mistake::Mistake;

/// One way in which a move can go wrong.
pub(super) struct Cause {
    /// Its concept's name in JSON.
    pub(super) name: &'static str,
    /// Of two causes that hold, the weightier is told.
    pub(super) weight: u32,
    /// It is told only if the opponent is seen to achieve something by the mistake.
    pub(super) needs_harm: bool,
    /// Its test, which reads the boards and the two lines.
    pub(super) find: fn(&Mistake) -> Option<FoundCause>,
    /// At least one that must fire, and one that must not.
    #[cfg(test)]
    pub(super) examples: &'static [Example],
}

/// A mistake, and the English and Japanese that it must get, if any.
#[cfg(test)]
pub(super) struct Example {
    pub(super) position: &'static str,
    pub(super) played: &'static str,
    pub(super) best: &'static str,
    /// The opponent's line after a pass.
    pub(super) threatened: &'static str,
    pub(super) says: Option<(&'static str, &'static str)>,
}

pub(crate) struct FoundCause {
    pub(crate) name: &'static str,
    /// The rest of a sentence whose subject is the move.
    pub(crate) predicate: Text,
    pub(crate) squares: Vec<Square>,
    /// Its words quote the opponent's answer, which then needs no more.
    pub(crate) names_reply: bool,
}

impl FoundCause {
    pub(super) fn new(
        english: impl Into<String>,
        japanese: impl Into<String>,
        squares: &[Square],
    ) -> Self {
        Self {
            name: "",
            predicate: Text::new(english, japanese),
            squares: squares.to_vec(),
            names_reply: false,
        }
    }

    pub(super) fn naming_reply(self) -> Self {
        Self { names_reply: true, ..self }
    }
}
