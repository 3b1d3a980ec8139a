//! One thing that is said, with what it rests on.

use shogi::{Move, Position, Square};

use crate::{Basis, Language, Text};

/// What a sentence is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Topic {
    /// Who stands better, or how the game has ended.
    Standing,
    /// A mate, or what would follow a pass.
    Threat,
    /// How near the side to move is to being mated.
    Race,
    /// The best move.
    Best,
    /// Another move.
    Alternative,
}

/// A sentence about one position, in both languages.
#[derive(Debug, Clone)]
pub struct Sentence {
    /// What it is about.
    pub topic: Topic,
    /// What it rests on.
    pub basis: Basis,
    /// The playouts behind it; 0 if it is proved.
    pub visits: u64,
    /// The legal line that shows it, from the position. `None` is a pass.
    pub line: Vec<Option<Move>>,
    /// The squares that it speaks of, to point out on the board.
    pub squares: Vec<Square>,
    text: Text,
    is_handicap: bool,
}

impl Sentence {
    /// A sentence that the solver or the rules bear out.
    pub(crate) fn proved(topic: Topic, position: &Position, text: Text) -> Self {
        let is_handicap = position.is_handicap();
        Self {
            topic,
            basis: Basis::Proved,
            visits: 0,
            line: Vec::new(),
            squares: Vec::new(),
            text,
            is_handicap,
        }
    }

    /// A sentence that rests on a search of `visits` playouts.
    pub(crate) fn searched(topic: Topic, position: &Position, text: Text, visits: u64) -> Self {
        Self { basis: Basis::Searched, visits, ..Self::proved(topic, position, text) }
    }

    pub(crate) fn with_line(self, line: Vec<Option<Move>>) -> Self {
        Self { line, ..self }
    }

    pub(crate) fn with_squares(self, squares: Vec<Square>) -> Self {
        Self { squares, ..self }
    }

    /// Its words.
    pub fn text(&self, language: Language) -> String {
        self.text.get(if self.is_handicap { language.for_handicap() } else { language })
    }

    /// Its words, after its basis in brackets.
    pub fn labelled(&self, language: Language) -> String {
        format!("[{}] {}", self.basis.name(language), self.text(language))
    }
}

/// `moves` as a sentence's line.
pub(crate) fn without_pass(moves: &[Move]) -> Vec<Option<Move>> {
    moves.iter().copied().map(Some).collect()
}

/// A pass and then `moves`, as a sentence's line.
pub(crate) fn after_pass(moves: &[Move]) -> Vec<Option<Move>> {
    [vec![None], without_pass(moves)].concat()
}
