//! Patterns of pieces, such as "K28 S38 G49". They are written as Black would have them, and `*`
//! stands for any file or rank. A piece after `!` must not be there.

use shogi::{Color, PieceType, Position, Square};

use crate::concepts::board::{kind_on, square_at};

/// Where `color` has the piece that `word` describes.
fn find(position: &Position, color: Color, word: &str) -> Option<Square> {
    let &[letter, file, rank] = word.as_bytes() else { unreachable!("a piece and a square") };
    let kind = match letter {
        b'P' => PieceType::PAWN,
        b'L' => PieceType::LANCE,
        b'N' => PieceType::KNIGHT,
        b'S' => PieceType::SILVER,
        b'G' => PieceType::GOLD,
        b'B' => PieceType::BISHOP,
        b'R' => PieceType::ROOK,
        b'K' => PieceType::KING,
        _ => unreachable!("a piece's letter"),
    };
    let range = |digit: u8| match digit {
        b'*' => 1..=9,
        _ => usize::from(digit - b'0')..=usize::from(digit - b'0'),
    };
    range(file)
        .flat_map(|file| range(rank).map(move |rank| square_at(color, file, rank)))
        .find(|&square| kind_on(position, color, square) == Some(kind))
}

/// The squares of the pieces of `pattern`, if `color` has them all.
pub(super) fn squares(position: &Position, color: Color, pattern: &str) -> Option<Vec<Square>> {
    let mut squares = Vec::new();
    for word in pattern.split(' ') {
        match word.strip_prefix('!') {
            Some(absent) if find(position, color, absent).is_some() => return None,
            Some(_) => {}
            None => squares.push(find(position, color, word)?),
        }
    }
    Some(squares)
}

/// Whether `color` has every piece of `pattern`.
pub(super) fn has(position: &Position, color: Color, pattern: &str) -> bool {
    squares(position, color, pattern).is_some()
}
