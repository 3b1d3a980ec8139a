//! What a concept consists of, and what it yields.

use shogi::{Move, Position, Square};

use super::evidence::Evidence;
use crate::Text;
use crate::commentary::quote;
use crate::commentary::sentence::{after_pass, without_pass};
use crate::concepts::achievement::Achievement;

/// How much of the searched line a reason is shown by, unless it names its own.
const MAX_LINE_PLIES: usize = 9;

/// One idea that a move can have.
pub(crate) struct Concept {
    /// Its name in JSON.
    pub(crate) name: &'static str,
    /// The weightiest reasons are put into words. Mates weigh about 100, winning material 75 to 90,
    /// threats and their answers 60 to 70, tesuji 40 to 65, and slow ideas less.
    pub(crate) weight: u32,
    /// Its test. It must hold by itself, whatever other concepts say.
    pub(crate) find: fn(&Evidence) -> Option<Reason>,
    /// At least one that must fire, and one that must not.
    #[cfg(test)]
    pub(crate) examples: &'static [Example],
}

impl Concept {
    pub(super) fn reason_in(&self, evidence: &Evidence) -> Option<Reason> {
        let found = (self.find)(evidence)?;
        // A reason that tells what its line achieves weighs no more than that.
        let achieved = found.achievements.iter().map(Achievement::weight).max();
        let weight = achieved.map_or(self.weight, |achieved| achieved.min(self.weight));
        Some(Reason { concept: self.name, weight, ..found })
    }
}

/// A position, and a line whose first move is tested.
#[cfg(test)]
pub(crate) enum Example {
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
    /// The concept's name.
    pub(crate) concept: &'static str,
    pub(crate) weight: u32,
    /// What the move does, as the rest of a sentence whose subject is the move, without the full
    /// stop: "forks the king and the rook", 「王手飛車取りです」.
    pub(crate) predicate: Text,
    /// For an attacking idea, what it is called when it is the answer to a mistake: "a fork of the
    /// king and the rook", 「王手飛車」.
    pub(crate) noun: Option<Text>,
    /// The solver bears it out; otherwise it rests on the search.
    pub(crate) is_proved: bool,
    /// It answers the opponent, and makes no threat.
    pub(crate) is_defence: bool,
    /// The legal line that shows it, starting with the move. `None` is a pass.
    pub(crate) line: Vec<Option<Move>>,
    /// The squares to point out. The first is where the move goes.
    pub(crate) squares: Vec<Square>,
    /// If it tells what its line achieves: those things.
    pub(crate) achievements: Vec<Achievement>,
    /// The folder of its concept. Two reasons from one folder would say much the same.
    pub(crate) family: Option<usize>,
}

impl Reason {
    /// A reason that the move's searched line shows.
    pub(crate) fn new(
        evidence: &Evidence,
        english: impl Into<String>,
        japanese: impl Into<String>,
    ) -> Self {
        Self::of_line("", 0, &evidence.line.moves, Text::new(english, japanese))
    }

    /// A reason for or against the first of `moves`.
    pub(crate) fn of_line(
        concept: &'static str,
        weight: u32,
        moves: &[Move],
        predicate: Text,
    ) -> Self {
        Self {
            concept,
            weight,
            predicate,
            noun: None,
            is_proved: false,
            is_defence: false,
            line: without_pass(&moves[..moves.len().min(MAX_LINE_PLIES)]),
            squares: vec![moves[0].to_sq()],
            achievements: Vec::new(),
            family: None,
        }
    }

    /// For a reason that tells what its line achieves.
    pub(crate) fn achieving(self, achievements: Vec<Achievement>) -> Self {
        let squares: Vec<_> = achievements.iter().map(|achievement| achievement.square).collect();
        Self { achievements, ..self.pointing_at(squares) }
    }

    /// Whether another move, with these `reasons` and `achievements`, does the same.
    pub(crate) fn is_matched_by(&self, reasons: &[Self], achievements: &[Achievement]) -> bool {
        let achieves_same = !self.achievements.is_empty()
            && self.achievements.iter().all(|ours| ours.is_matched_by(achievements));
        achieves_same || reasons.iter().any(|other| other.predicate == self.predicate)
    }

    /// The move that it is a reason for.
    pub(crate) fn mv(&self) -> Move {
        self.line[0].expect("it starts with the move")
    }

    /// The move that it says is threatened, if it is shown after a pass.
    pub(crate) fn threat(&self) -> Option<Move> {
        match self.line[..] {
            [_, None, threat, ..] => threat,
            _ => None,
        }
    }

    /// With the move as its subject. `position` is the one before the move.
    pub(crate) fn as_sentence(&self, position: &Position) -> Text {
        let mv = quote::moves(position, &[self.mv()]);
        Text::new(
            format!("{} {}.", mv.english, self.predicate.english),
            format!("{}は、{}。", mv.japanese, self.predicate.japanese),
        )
    }

    pub(crate) fn proved(self) -> Self {
        Self { is_proved: true, ..self }
    }

    pub(crate) fn defensive(self) -> Self {
        Self { is_defence: true, ..self }
    }

    /// With a [`Reason::noun`].
    pub(crate) fn called(self, english: impl Into<String>, japanese: impl Into<String>) -> Self {
        Self { noun: Some(Text::new(english, japanese)), ..self }
    }

    pub(crate) fn pointing_at(mut self, squares: impl IntoIterator<Item = Square>) -> Self {
        for square in squares {
            if !self.squares.contains(&square) {
                self.squares.push(square);
            }
        }
        self
    }

    /// Shown instead by the move and then the legal `replies`.
    pub(crate) fn shown_by(mut self, replies: &[Move]) -> Self {
        self.line.truncate(1);
        self.line.extend(without_pass(replies));
        self
    }

    /// Shown instead by the move, a pass, and then `follow_up`.
    pub(crate) fn shown_after_pass(mut self, follow_up: &[Move]) -> Self {
        self.line.truncate(1);
        self.line.extend(after_pass(follow_up));
        self
    }
}
