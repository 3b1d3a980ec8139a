//! What a concept consists of, and what it yields.

use shogi::Move;

use super::evidence::Evidence;
use crate::Text;
use crate::commentary::sentence::{after_pass, without_pass};

/// One idea that a move can have.
pub(super) struct Concept {
    /// Of two concepts that fire, the weightier is told. Mates weigh about 100, material from 60
    /// to 90, and quiet ideas less.
    pub(super) weight: u32,
    /// Its test. It must hold by itself, whatever other concepts say.
    pub(super) find: fn(&Evidence) -> Option<Reason>,
    /// At least one that must fire, and one that must not.
    #[cfg(test)]
    pub(super) examples: &'static [Example],
}

/// A position, and a line whose first move is tested.
#[cfg(test)]
pub(super) enum Example {
    Fires {
        position: &'static str,
        line: &'static str,
        english: &'static str,
        japanese: &'static str,
    },
    Silent {
        position: &'static str,
        line: &'static str,
    },
}

/// A concept, as found in one move.
#[derive(Debug, Clone)]
pub(crate) struct Reason {
    /// It completes "The best move is P-76, …" and 「最善は▲７六歩で、…」, without the full stop.
    pub(crate) clause: Text,
    /// The solver bears it out; otherwise it rests on the search.
    pub(crate) is_proved: bool,
    /// The legal line that shows it, starting with the move. `None` is a pass.
    pub(crate) line: Vec<Option<Move>>,
}

impl Reason {
    /// A reason that the move's searched line shows.
    pub(super) fn new(
        evidence: &Evidence,
        english: impl Into<String>,
        japanese: impl Into<String>,
    ) -> Self {
        Self {
            clause: Text::new(english, japanese),
            is_proved: false,
            line: without_pass(&evidence.line.moves),
        }
    }

    pub(super) fn proved(self) -> Self {
        Self { is_proved: true, ..self }
    }

    /// Shown instead by the move, a pass, and then `follow_up`.
    pub(super) fn shown_after_pass(mut self, follow_up: &[Move]) -> Self {
        self.line.truncate(1);
        self.line.extend(after_pass(follow_up));
        self
    }
}
