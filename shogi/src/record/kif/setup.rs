//! KIF's start position: a handicap's name or a diagram, the hands, and whose turn it is.

use super::list::{List, ListedMove};
use crate::record::builder::Builder;
use crate::record::diagram::Diagram;
use crate::record::error::RecordError;
use crate::record::intent::Resolved;
use crate::record::japanese::{self, is_mark};
use crate::text::{excerpt, narrow};
use crate::{Color, Piece, PieceType};

/// Whose hand or turn a line speaks of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Side(Color),
    /// In a mate problem: the side to move.
    Attacker,
    Defender,
    Unnamed,
}

impl Owner {
    /// The owner that narrowed `text` starts with, and the rest.
    pub(super) fn at_start(text: &str) -> Option<(Self, &str)> {
        let names: [(Self, &[&str]); 4] = [
            (Self::Side(Color::Black), &["先手", "下手", "▲", "☗"]),
            (Self::Side(Color::White), &["後手", "上手", "△", "☖"]),
            (Self::Attacker, &["攻方", "攻め方", "詰方", "詰め方"]),
            (Self::Defender, &["玉方", "受方", "受け方"]),
        ];
        let text = text.trim_start();
        let worded = text.trim_start_matches(['▲', '☗', '△', '☖']);
        [worded, text].into_iter().find_map(|text| {
            let after = |words: &[&str]| words.iter().find_map(|word| text.strip_prefix(word));
            let (owner, rest) = names.iter().find_map(|(it, words)| Some((*it, after(words)?)))?;
            Some((owner, rest.trim_start_matches(['の', '側', ' '])))
        })
    }

    /// The side, where the attacker is Black.
    pub(super) fn usual_side(self) -> Color {
        match self {
            Self::Side(color) => color,
            Self::Attacker | Self::Unnamed => Color::Black,
            Self::Defender => Color::White,
        }
    }
}

/// A `手合割` header.
pub(super) struct HandicapHeader {
    pub line: usize,
    pub name: String,
}

/// A line such as `手数＝3 ▲２二角成 まで`, which says what led to the diagram.
pub(super) struct MovesBefore {
    pub count: u32,
    /// What follows the count, as it was written.
    pub words: String,
}

/// What the lines before the moves say about the start position.
#[derive(Default)]
pub(super) struct Setup {
    pub handicap: Option<HandicapHeader>,
    pub turn: Option<Color>,
    /// The value of a `手番` header. It counts only with a diagram: without one, people use it
    /// to note which side they played.
    pub turn_header: Option<String>,
    pub before: Option<MovesBefore>,
    /// The sides have been called 下手 and 上手.
    pub handicap_words: bool,
    board: Option<Diagram>,
    rows: usize,
    hands: Vec<(Owner, String)>,
    /// The first line that was not read as a hand but may be meant as one.
    possible_hand: Option<RecordError>,
    /// The first line that was not read as the turn but may be meant as it.
    possible_turn: Option<RecordError>,
}

impl Setup {
    pub(super) fn has_board(&self) -> bool {
        self.rows == 9
    }

    pub(super) fn has_hand(&self, owner: Owner) -> bool {
        self.hands.iter().any(|(known, _)| *known == owner)
    }

    pub(super) fn add_row(&mut self, row: &str) -> Result<(), String> {
        self.rows += 1;
        self.board.get_or_insert_with(Diagram::empty).read_row(self.rows, row)
    }

    pub(super) fn add_hand(&mut self, owner: Owner, text: &str) -> Result<(), String> {
        if self.has_hand(owner) {
            return Err("this hand has been given already: say whose each is".into());
        }
        // Its owner may depend on a later line. It is parsed now so that an error names this line.
        Diagram::empty().read_hand(Color::Black, text)?;
        self.hands.push((owner, text.into()));
        Ok(())
    }

    /// Notes a line before the moves that has been taken for a header or a title, or passed over.
    pub(super) fn note_other_line(&mut self, line: usize, raw: &str) {
        let text = narrow(raw).to_lowercase();
        let (key, value) = text.split_once([':', '=']).unwrap_or(("", &text));
        let value = value.trim_start_matches(is_mark).trim();
        let error = |what: &str, example: &str| RecordError {
            line,
            cause: format!("`{}` seems to give {what}: write it as {example}", excerpt(raw)),
        };
        let lists_pieces = japanese::piece(value).is_some()
            && Diagram::empty().read_hand(Color::Black, value).is_ok();
        if lists_pieces || key.split(' ').any(|word| word == "hand") {
            self.possible_hand.get_or_insert_with(|| error("a hand", "先手の持駒：金"));
        }
        let names_side = Owner::at_start(value).is_some_and(|(owner, rest)| {
            let is_about_turn = key.contains('番') || Owner::at_start(key).is_some();
            matches!(owner, Owner::Side(_))
                && (rest.starts_with('番')
                    || rest.starts_with("手番")
                    || rest.is_empty() && is_about_turn)
        });
        if names_side {
            self.possible_turn.get_or_insert_with(|| error("the turn", "後手番"));
        }
    }

    /// An error if the diagram lacks a hand or the turn, and a line in other words seems to give
    /// it.
    pub(super) fn misread_line(&self, has_moves: bool) -> Option<RecordError> {
        let lacks_hand = self.hands.len() < 2 || self.hands.iter().any(|(_, text)| text.is_empty());
        let lacks_turn = self.turn.is_none() && self.turn_header.is_none() && !has_moves;
        if !self.has_board() {
            None
        } else if lacks_hand && self.possible_hand.is_some() {
            self.possible_hand.clone()
        } else if lacks_turn {
            self.possible_turn.clone()
        } else {
            None
        }
    }

    /// `diagram` with `turn` to move, and its hands filled.
    fn filled(&self, diagram: &Diagram, turn: Color) -> Result<Diagram, String> {
        let mut diagram = Diagram { turn, ..diagram.clone() };
        let is_named = self.has_hand(Owner::Side(turn)) || self.has_hand(Owner::Attacker);
        let mut given = [false; 2];
        for (owner, text) in &self.hands {
            let color = match owner {
                Owner::Side(color) => *color,
                Owner::Attacker => turn,
                Owner::Unnamed if !is_named => turn,
                Owner::Defender | Owner::Unnamed => !turn,
            };
            if std::mem::replace(&mut given[color.to_index()], true) {
                return Err("one side of the diagram has two hands".into());
            }
            diagram.read_hand(color, text)?;
        }
        Ok(diagram)
    }

    /// Whose turn it is in a diagram with no line such as 後手番.
    fn implied_turn(&self, board: &Diagram, first: Option<&ListedMove>) -> Result<Color, String> {
        if let Some(text) = &self.turn_header {
            let unknown = || format!("`手番：{}` names no side", excerpt(text));
            return Ok(Owner::at_start(text).ok_or_else(unknown)?.0.usual_side());
        }
        if let Some(first) = first {
            let owner_of_piece = || Some(board.board[first.intent.from?.to_index()]?.color());
            if let Some(side) = first.side.or_else(owner_of_piece) {
                return Ok(side);
            }
        }
        if let Some(before) = &self.before
            && let Some(last) = List::read(&narrow(&before.words)).moves().next()
            && let Some(side) = last.side
        {
            return Ok(!side);
        }
        let named = self.handicap.as_ref().and_then(|header| Diagram::named(&header.name));
        let is_problem =
            !board.board.contains(&Some(Piece::from_parts(Color::Black, PieceType::KING)));
        let is_handicap = self.handicap_words || named.is_some_and(|it| it.turn == Color::White);
        let white_can_play = |first: &ListedMove| {
            let position = self.filled(board, Color::White).and_then(|it| it.position());
            position
                .is_ok_and(|it| matches!(first.intent.resolve(&it, false), Ok(Resolved::Legal(_))))
        };
        let white_starts = is_handicap && !is_problem && first.is_none_or(white_can_play);
        Ok(if white_starts { Color::White } else { Color::Black })
    }

    /// Starts the game, whose first move may have been written with a `number`.
    pub(super) fn start(
        &self,
        first: Option<&ListedMove>,
        number: Option<usize>,
    ) -> Result<Builder, String> {
        let number = number.filter(|&number| number > 1);
        let mut diagram = match (&self.board, &self.handicap) {
            (Some(_), _) if !self.has_board() => {
                return Err(format!("the diagram has {} rows, not 9", self.rows));
            }
            (Some(board), _) => board.clone(),
            (None, None) => Diagram::even(),
            (None, Some(HandicapHeader { name, .. })) => Diagram::named(name).ok_or_else(|| {
                format!("the handicap `{}` is unknown, and there is no diagram", excerpt(name))
            })?,
        };
        let before = if self.has_board() { self.before.as_ref() } else { None };
        if self.has_board() {
            let counted = before.map_or(1, |before| before.count.saturating_add(1));
            diagram.move_number = number.map_or(counted, |it| it.try_into().unwrap_or(u32::MAX));
        } else if let Some(number) = number
            // Some programs count 上手's first move as the second.
            && (number, diagram.turn) != (2, Color::White)
        {
            return Err(format!("move {number} comes first, but there is no diagram"));
        }
        let turn = match self.turn {
            Some(turn) => turn,
            None if self.has_board() => self.implied_turn(&diagram, first)?,
            None => diagram.turn,
        };
        let mut builder = Builder::new(self.filled(&diagram, turn)?.position()?);
        if let Some(MovesBefore { words, .. }) = before
            && let Some(last) = List::read(&narrow(words)).moves().next()
        {
            builder.follow_move(words, last.intent.to);
        }
        Ok(builder)
    }
}
