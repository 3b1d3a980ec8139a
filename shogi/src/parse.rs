//! The one way from outside text to a trusted [`Position`].

use rsshogi::board;

use crate::position::FULL_SET;
use crate::text::{excerpt, narrow};
use crate::{Color, HAND_KINDS, Impossibility, Move, Position};

/// The longest game accepted. The longest known mate problem has 1,525 plies.
pub(crate) const MAX_MOVES: usize = 10_000;
const MAX_MOVE_NUMBER: u32 = 30_000;

/// Whether pieces may stand where no game could have put them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Doubled pawns, and pieces that could never move, are refused.
    Strict,
    /// They are accepted.
    Lenient,
}

/// Why a text is not a position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PositionError {
    #[error("malformed SFEN: {0}")]
    Malformed(String),
    #[error("impossible position: {0}")]
    Impossible(Impossibility),
    #[error("move {number} ({text}) is not a move in USI notation")]
    UnreadableMove { number: u32, text: String },
    #[error("move {number} ({text}) is illegal")]
    IllegalMove { number: u32, text: String },
    #[error("{text}: {cause}")]
    UnclearMove { text: String, cause: &'static str },
    #[error("more than {MAX_MOVES} moves")]
    TooLong,
}

/// The move that `word` is in USI notation, legal or not.
pub(crate) fn usi_move(word: &str) -> Option<Move> {
    if !word.is_ascii() {
        return None;
    }
    Move::from_usi(word).filter(|mv| mv.is_normal())
}

/// USI text with one space between its words, and its keywords in lower case. Underscores and
/// escapes, as in web addresses, are undone.
pub(crate) fn plain_usi(text: &str) -> String {
    let mut text = narrow(text.trim_start_matches('\u{feff}'));
    if text.contains('%') {
        for (escape, sign) in [("%20", " "), ("%2A", "*"), ("%2B", "+"), ("%2F", "/")] {
            text = text.replace(escape, sign).replace(&escape.to_lowercase(), sign);
        }
    }
    // Underscores stand for spaces, except in the closing word `rep_draw`.
    let words =
        text.split([' ', ',']).flat_map(|word| word.split(move |c| c == '_' && word != "rep_draw"));
    let words = words.filter(|word| !word.is_empty()).map(|word| {
        let keywords = ["position", "startpos", "sfen", "moves"];
        keywords.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word)).unwrap_or(word)
    });
    words.collect::<Vec<_>>().join(" ")
}

impl Position {
    /// Reads an SFEN, or the argument of USI's `position` command.
    ///
    /// The words `position` and `sfen` and the move number are optional, and so is `startpos`
    /// before `moves`. Underscores count as spaces. A move may be `pass`, `null` or `0000`.
    ///
    /// # Errors
    /// Names the first thing that is malformed, impossible or illegal.
    pub fn parse(text: &str) -> Result<Self, PositionError> {
        let text = plain_usi(text);
        let mut words = text.split_whitespace().peekable();
        words.next_if_eq(&"position");
        words.next_if_eq(&"sfen");
        let is_field = |word: &&str| *word != "moves" && usi_move(word).is_none();
        let fields: Vec<&str> = std::iter::from_fn(|| words.next_if(is_field)).collect();
        let has_moves = words.next_if_eq(&"moves").is_some() || words.peek().is_some();
        let mut position = match fields[..] {
            [] if has_moves => Self::start(),
            ["startpos"] => Self::start(),
            [_, _, _] => Self::from_fields(&fields.join(" "), "1", Placement::Strict)?,
            [_, _, _, number] => {
                Self::from_fields(&fields[..3].join(" "), number, Placement::Strict)?
            }
            _ => {
                return Err(PositionError::Malformed(
                    "expected `startpos`, or board, turn, hands and move number, before `moves`"
                        .into(),
                ));
            }
        };
        for word in words {
            position.play_usi(word)?;
        }
        Ok(position)
    }

    /// Reads the SFEN of a record's diagram. People set up doubled pawns and pieces that cannot
    /// move, and play on from there, so those are let through.
    pub(crate) fn of_diagram(sfen: &str) -> Result<Self, PositionError> {
        let (fields, number) = sfen.rsplit_once(' ').expect("the SFEN has a move number");
        Self::from_fields(fields, number, Placement::Lenient)
    }

    fn from_fields(
        fields: &str,
        number: &str,
        placement: Placement,
    ) -> Result<Self, PositionError> {
        let malformed = PositionError::Malformed;
        let number =
            number.parse().ok().filter(|&number| number <= MAX_MOVE_NUMBER).ok_or_else(|| {
                malformed(format!(
                    "the move number {} is not from 0 to {MAX_MOVE_NUMBER}",
                    excerpt(number)
                ))
            })?;
        let inner = board::Position::from_sfen(&format!("{fields} 1"))
            .map_err(|error| malformed(excerpt(&error.to_string())))?;
        Self::validated(inner, u32::max(number, 1), placement)
    }

    /// Accepts a position of the rules library if it is valid. Either king may be absent.
    pub(crate) fn validated(
        inner: board::Position,
        first_move_number: u32,
        placement: Placement,
    ) -> Result<Self, PositionError> {
        let is_fatal = |cause: &Impossibility| {
            placement == Placement::Strict
                || !matches!(cause, Impossibility::TwoPawns(..) | Impossibility::CouldNeverMove(..))
        };
        if let Some(cause) =
            inner.validate_all().issues().iter().filter_map(Impossibility::of).find(is_fatal)
        {
            return Err(PositionError::Impossible(cause));
        }
        let position = Self { inner, history: Vec::new(), first_move_number };
        let turn = position.turn();
        if position.king(!turn).is_some_and(|king| position.inner.is_attacked_by(king, turn)) {
            return Err(PositionError::Impossible(Impossibility::CanCaptureKing(turn)));
        }
        Ok(position)
    }

    /// The legal move that `text` names in USI notation.
    ///
    /// # Errors
    /// The text is no move, or the move is illegal here.
    pub fn parse_move(&self, text: &str) -> Result<Move, PositionError> {
        let number = self.move_number();
        match usi_move(text) {
            Some(mv) if self.is_legal(mv) => Ok(mv),
            Some(_) => Err(PositionError::IllegalMove { number, text: excerpt(text) }),
            None => Err(PositionError::UnreadableMove { number, text: excerpt(text) }),
        }
    }

    /// Plays a move or a pass given in USI notation.
    ///
    /// # Errors
    /// As [`Position::parse_move`]; a pass in check is illegal. The position is then unchanged.
    pub fn play_usi(&mut self, text: &str) -> Result<(), PositionError> {
        if self.history.len() >= MAX_MOVES {
            return Err(PositionError::TooLong);
        }
        if !matches!(text, "pass" | "null" | "0000") {
            self.play(self.parse_move(text)?);
        } else if !self.pass() {
            return Err(PositionError::IllegalMove {
                number: self.move_number(),
                text: text.into(),
            });
        }
        Ok(())
    }

    /// The position as a mate problem: the side not to move holds every piece that is missing
    /// from a full set. The history is dropped.
    pub fn with_spare_pieces_to_defender(&self) -> Self {
        let mut state = board::generate_position_state(&self.inner);
        for (kind, full) in HAND_KINDS.into_iter().zip(FULL_SET) {
            let on_board =
                self.pieces().filter(|(_, piece)| piece.base_piece_type() == kind).count();
            let held: u32 = Color::iter().map(|color| self.in_hand(color, kind)).sum();
            let piece = rsshogi::types::HandPiece::from_piece_type(kind).expect("a hand kind");
            state.hands[(!self.turn()).to_index()].add(piece, full - held - on_board as u32);
        }
        let mut inner = board::Position::empty();
        inner.set_position_state(&state);
        Self { inner, history: Vec::new(), first_move_number: self.move_number() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";

    #[test]
    fn loose_forms_read_alike() {
        let bare = START.trim_end_matches(" 1");
        for text in [
            "startpos",
            "position  startpos moves\r",
            &format!("sfen {START}"),
            START,
            bare,
            "Position Startpos",
            "moves",
            &START.replace(' ', "_"),
            &START.replace(' ', "%20"),
        ] {
            assert_eq!(Position::parse(text).unwrap().sfen(), START, "{text}");
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (text, cause) in [
            ("", "expected `startpos`"),
            ("startpos moves 7g7f 7g7f", "move 2 (7g7f) is illegal"),
            ("startpos moves ７六歩", "not a move"),
            ("startpos moves resign", "not a move"),
            ("4k4/9/9/9/9/9/P8/P8/4K4 b - 1", "two pawns on file 9"),
            ("P3k4/9/9/9/9/9/9/9/4K4 b - 1", "pawn on 9a"),
            ("4k4/4R4/9/9/9/9/9/9/4K4 b - 1", "can capture the king"),
            ("4k4/4R4/9/9/9/9/9/9/4K4 w - 1 moves pass", "illegal"),
            ("4k4/9/9/9/9/9/9/9/4K4 b 2Rr 1", "3 rooks"),
            ("4k4/9/9/9/9/9/9/9/4K4 b - 99999999999", "move number"),
        ] {
            let error = Position::parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn doubled_pawns_in_a_diagram_still_bar_a_drop() {
        for pawns in ["9/P8/P8", "P8/P8/P8", "P8/P8/9"] {
            let position = Position::of_diagram(&format!("{pawns}/9/4k4/9/9/9/4K4 b P 1")).unwrap();
            let drops = position.legal_moves().iter().filter(|mv| mv.is_drop()).count();
            assert_eq!(drops, 8 * 8 - 2, "{pawns}");
        }
    }

    #[test]
    fn a_pass_hands_over_the_turn() {
        for pass in ["pass", "null", "0000"] {
            let mut position = Position::parse(&format!("startpos moves {pass} 3c3d")).unwrap();
            assert_eq!((position.turn(), position.move_number()), (Color::Black, 3));
            position.undo();
            position.undo();
            assert_eq!(position.sfen(), START);
        }
    }

    #[test]
    fn the_defender_gets_the_spare_pieces() {
        let problem = Position::parse("4k4/9/4+P4/9/9/9/9/9/9 b G 1").unwrap();
        let sfen = problem.with_spare_pieces_to_defender().sfen();
        assert_eq!(sfen, "4k4/9/4+P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1");
    }

    #[test]
    fn mangled_text_is_refused_or_playable() {
        let mut rng = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "0123456789/+ -*bwkKpPrRlLnNgG歩".chars().collect();
        let mut accepted = 0;
        for position in crate::random_positions(1).take(20_000) {
            let mut text: Vec<char> = position.sfen().chars().collect();
            assert_eq!(Position::parse(&position.sfen()).unwrap().key(), position.key());
            for _ in 0..rng.usize(1..4) {
                let (at, letter) = (rng.usize(..text.len()), alphabet[rng.usize(..alphabet.len())]);
                if rng.bool() { text[at] = letter } else { text.insert(at, letter) }
            }
            if let Ok(mut position) = Position::parse(&String::from_iter(text)) {
                accepted += 1;
                for &mv in position.legal_moves().iter() {
                    position.play(mv);
                    position.undo();
                }
            }
        }
        assert!(accepted > 100, "{accepted}");
    }
}
