//! One move in Western notation.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::record::intent::Intent;
use crate::record::japanese::square;
use crate::text::pattern;
use crate::{PieceType, Square};

/// The piece, the origin or a part of it, the action, the square, and the promotion.
static MOVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(\+?[PLNSGBRKTHD]|)\(?([1-9a-i]{0,2}?)\)?([-x*'@]?)([1-9][1-9a-i]|[a-i][1-9]|)(=\+?[A-Z]|[+=]?)[#!?]*$",
    )
});

pub(super) struct WesternMove {
    pub intent: Intent,
    /// Its squares are named as on a chessboard: files a to i from the first player's left, and
    /// ranks 1 to 9 from that player's side.
    pub is_chess: bool,
}

/// A square of which the file, the rank or both may be left out.
#[derive(Clone, Copy)]
struct PartialSquare {
    file: Option<usize>,
    rank: Option<usize>,
}

impl PartialSquare {
    /// Reads the digits 1 to 9 and letters a to i in `text`.
    fn parse(text: &str, is_chess: bool) -> Self {
        let mut found = Self { file: None, rank: None };
        for sign in text.bytes() {
            let is_letter = sign.is_ascii_lowercase();
            let number = usize::from(sign - if is_letter { b'a' } else { b'1' }) + 1;
            if is_chess && is_letter {
                found.file = Some(10 - number);
            } else if is_chess {
                found.rank = Some(10 - number);
            } else if is_letter || found.file.is_some() {
                found.rank = Some(number);
            } else {
                found.file = Some(number);
            }
        }
        found
    }

    fn square(self) -> Option<Square> {
        square(self.file?, self.rank?)
    }
}

/// The piece with this name, such as `S` or `+R`.
fn piece_named(name: &str) -> Option<PieceType> {
    let kind = match name.trim_start_matches('+') {
        "P" => PieceType::PAWN,
        "L" => PieceType::LANCE,
        "N" => PieceType::KNIGHT,
        "S" => PieceType::SILVER,
        "G" => PieceType::GOLD,
        "B" => PieceType::BISHOP,
        "R" => PieceType::ROOK,
        "K" => PieceType::KING,
        "T" => PieceType::PRO_PAWN,
        "H" => PieceType::HORSE,
        "D" => PieceType::DRAGON,
        _ => return None,
    };
    Some(if name.starts_with('+') { kind.promote() } else { kind })
}

pub(super) fn parse_move(word: &str) -> Option<WesternMove> {
    let (_, [piece, origin_text, action, target, promotion]) = MOVE.captures(word)?.extract();
    let is_chess = target.starts_with(char::is_alphabetic);
    let origin = PartialSquare::parse(origin_text, is_chess);
    let from = origin.square();
    let mut kind = piece_named(piece);
    if kind.is_none() && from.is_none() {
        // Only chess notation leaves out the pawn's letter.
        if !is_chess {
            return None;
        }
        kind = Some(PieceType::PAWN);
    }
    // Only a recapture, such as `Sx`, may leave out its square.
    if target.is_empty() && action != "x" || origin_text.len() == 2 && from.is_none() {
        return None;
    }
    let drops = matches!(action, "*" | "'" | "@");
    let intent = Intent {
        to: PartialSquare::parse(target, is_chess).square(),
        from,
        kind,
        promotes: !matches!(promotion, "" | "="),
        drops,
        on_board: !drops,
        from_file: origin.file,
        from_rank: origin.rank,
        ..Intent::default()
    };
    Some(WesternMove { intent, is_chess })
}
