//! Moves as people write them.

use crate::{Color, HAND_KINDS, Move, Piece, PieceType, Position, Square};

/// A way of writing moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// `▲５二金打`, `△同玉`.
    Japanese,
    /// `▲５二金(61)`, as in KIF's lines of analysis.
    Kif,
    /// `G*52`, `Kx52`, with the origin only where it is needed.
    Western,
}

/// The ranks' names.
pub const KANJI_DIGITS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// A piece's name in a move: 歩, 成銀, 龍.
pub fn kanji(kind: PieceType) -> &'static str {
    const NAMES: [&str; 14] =
        ["歩", "香", "桂", "銀", "角", "飛", "金", "玉", "と", "成香", "成桂", "成銀", "馬", "龍"];
    NAMES[kind.to_index() - 1]
}

/// A piece's name on a diagram: 歩, 全, 龍.
pub fn short_kanji(kind: PieceType) -> char {
    "歩香桂銀角飛金玉と杏圭全馬龍".chars().nth(kind.to_index() - 1).expect("a piece")
}

/// A square's name in a move: ７六.
pub fn square_in_kanji(square: Square) -> String {
    let file = "１２３４５６７８９".chars().nth(square.to_index() / 9).expect("a square");
    format!("{file}{}", KANJI_DIGITS[square.to_index() % 9])
}

/// A hand as KIF writes it: 飛　金二　歩十三, or なし.
pub(crate) fn hand_in_kanji(position: &Position, color: Color) -> String {
    let held = HAND_KINDS.into_iter().rev().map(|kind| (kind, position.in_hand(color, kind)));
    let write = |(kind, count): (PieceType, u32)| {
        let ones = (count > 1 && count != 10).then(|| KANJI_DIGITS[count as usize % 10 - 1]);
        kanji(kind).chars().chain((count >= 10).then_some('十')).chain(ones).collect()
    };
    let words: Vec<String> = held.filter(|&(_, count)| count > 0).map(write).collect();
    if words.is_empty() { "なし".into() } else { words.join("　") }
}

/// A square's file and rank: `76`.
fn digits(square: Square) -> String {
    format!("{}{}", square.to_index() / 9 + 1, square.to_index() % 9 + 1)
}

fn letter(kind: PieceType) -> String {
    Piece::from_parts(Color::Black, kind).to_string()
}

fn mark(position: &Position) -> char {
    if position.turn() == Color::Black { '▲' } else { '△' }
}

fn western(position: &Position, mv: Move) -> String {
    let to = digits(mv.to_sq());
    if let Some(kind) = mv.dropped_piece() {
        return format!("{}*{to}", letter(kind));
    }
    let piece = position.inner.piece_on(mv.from_sq());
    let moves = position.legal_moves();
    let same_kind = moves.iter().filter(|other| {
        !other.is_drop()
            && other.to_sq() == mv.to_sq()
            && position.piece_on(other.from_sq()) == Some(piece)
    });
    let ambiguous = same_kind.clone().any(|other| other.from_sq() != mv.from_sq());
    let origin = if ambiguous { digits(mv.from_sq()) } else { String::new() };
    let action = if position.piece_on(mv.to_sq()).is_some() { 'x' } else { '-' };
    let may_promote = moves.contains(&Move::promotion(mv.from_sq(), mv.to_sq()));
    let promotion = match (mv.is_promotion(), may_promote) {
        (true, _) => "+",
        (false, true) => "=",
        (false, false) => "",
    };
    format!("{}{origin}{action}{to}{promotion}", letter(piece.piece_type()))
}

/// A move, legal or not, as KIF writes it: `７六歩(77)`, or `同　銀(31)` if it goes where the last
/// move went. `named` replaces the piece that really stands on its origin.
pub(crate) fn kif_move(position: &Position, mv: Move, named: Option<PieceType>) -> String {
    let is_same_square = position.last_move().map(Move::to_sq) == Some(mv.to_sq());
    let text = kif_move_with_square(position, mv, named);
    if is_same_square { text.replacen(&square_in_kanji(mv.to_sq()), "同　", 1) } else { text }
}

/// A move as KIF writes it, but never with 同, for a reader that does not know the move before.
fn kif_move_with_square(position: &Position, mv: Move, named: Option<PieceType>) -> String {
    let to = square_in_kanji(mv.to_sq());
    if let Some(kind) = mv.dropped_piece() {
        return format!("{to}{}打", kanji(kind));
    }
    let kind = named.or(position.piece_on(mv.from_sq()).map(Piece::piece_type));
    let name = kanji(kind.unwrap_or(PieceType::PAWN));
    let promotion = if mv.is_promotion() { "成" } else { "" };
    format!("{to}{name}{promotion}({})", digits(mv.from_sq()))
}

impl Notation {
    /// The legal move `mv`, played in `position`.
    pub fn of(self, position: &Position, mv: Move) -> String {
        match self {
            Self::Western => western(position, mv),
            Self::Kif => format!("{}{}", mark(position), kif_move(position, mv, None)),
            Self::Japanese => {
                let text = mv.to_ki2(&position.inner).unwrap_or_else(|| mv.to_usi());
                text.split_whitespace().collect()
            }
        }
    }

    /// Each move of a legal line that starts in `position`. In KIF the first is never 同, since
    /// programs read a line of analysis without the move before it.
    pub fn of_line(self, position: &Position, line: &[Move]) -> Vec<String> {
        let mut position = position.clone();
        let write = |(index, &mv)| {
            let text = match (self, index) {
                (Self::Kif, 0) => {
                    format!("{}{}", mark(&position), kif_move_with_square(&position, mv, None))
                }
                _ => self.of(&position, mv),
            };
            position.play(mv);
            text
        };
        line.iter().enumerate().map(write).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_notations_mark_what_is_ambiguous() {
        let line =
            "7g7f 3c3d 8h2b 3a2b 4i5h B*4e".split(' ').map(|text| Move::from_usi(text).unwrap());
        let line: Vec<Move> = line.collect();
        let write = |notation: Notation| notation.of_line(&Position::start(), &line).join(" ");
        assert_eq!(write(Notation::Western), "P-76 P-34 Bx22= Sx22 G49-58 B*45");
        assert_eq!(
            write(Notation::Japanese),
            "▲７六歩 △３四歩 ▲２二角不成 △同銀 ▲５八金右 △４五角"
        );
        assert!(write(Notation::Kif).contains("△同　銀(31)"));
        let taken = Position::start().after_line(&line[..3]);
        assert_eq!(Notation::Kif.of_line(&taken, &line[3..4]), ["△２二銀(31)"]);
    }
}
