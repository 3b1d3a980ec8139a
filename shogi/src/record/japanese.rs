//! Reading Japanese notation, in the many ways that it is written.

use super::intent::{Intent, Resolved};
use crate::notation::{KANJI_DIGITS, kanji};
use crate::text::{excerpt, narrow};
use crate::{Color, Move, PieceType, Position, PositionError, Square};

const BLACK_MARKS: [char; 3] = ['▲', '☗', '▼'];
const WHITE_MARKS: [char; 3] = ['△', '☖', '▽'];

pub(super) fn color_of_mark(c: char) -> Option<Color> {
    if BLACK_MARKS.contains(&c) {
        Some(Color::Black)
    } else if WHITE_MARKS.contains(&c) {
        Some(Color::White)
    } else {
        None
    }
}

pub(super) fn is_mark(c: char) -> bool {
    color_of_mark(c).is_some()
}

/// 1 to 9, in ASCII or kanji.
pub(super) fn digit(c: char) -> Option<usize> {
    let kanji = || KANJI_DIGITS.iter().position(|&digit| digit == c).map(|index| index + 1);
    c.to_digit(10).map(|digit| digit as usize).filter(|&digit| digit > 0).or_else(kanji)
}

/// A count in ASCII digits, or up to 十九 in kanji.
pub(super) fn number(text: &str) -> Option<usize> {
    match text.chars().collect::<Vec<_>>()[..] {
        ['十'] => Some(10),
        ['十', ones] => Some(10 + digit(ones)?),
        [ones] if !ones.is_ascii() => digit(ones),
        _ => text.parse().ok(),
    }
}

pub(super) fn square(file: usize, rank: usize) -> Option<Square> {
    let on_board = (1..=9).contains(&file) && (1..=9).contains(&rank);
    on_board.then(|| Square::from_index((file - 1) * 9 + rank - 1))
}

/// The piece that `text` starts with, and the rest.
pub(super) fn piece(text: &str) -> Option<(PieceType, &str)> {
    use PieceType as P;
    const OTHER_NAMES: [(&str, PieceType); 12] = [
        ("王", P::KING),
        ("竜", P::DRAGON),
        ("杏", P::PRO_LANCE),
        ("圭", P::PRO_KNIGHT),
        ("全", P::PRO_SILVER),
        ("成歩", P::PRO_PAWN),
        ("と金", P::PRO_PAWN),
        ("飛車", P::ROOK),
        ("香車", P::LANCE),
        ("桂馬", P::KNIGHT),
        ("成飛", P::DRAGON),
        ("成角", P::HORSE),
    ];
    let usual = (1..=14).map(PieceType::new).map(|kind| (kanji(kind), kind));
    let mut names = OTHER_NAMES.into_iter().chain(usual);
    names.find_map(|(name, kind)| Some((kind, text.strip_prefix(name)?)))
}

fn two_digits(text: &str) -> Option<(Square, &str)> {
    let mut chars = text.chars();
    Some((square(digit(chars.next()?)?, digit(chars.next()?)?)?, chars.as_str()))
}

/// Whether narrowed text starts as a move does, so that it cannot be a closing word.
pub(super) fn starts_like_a_move(text: &str) -> bool {
    text.starts_with(['同', '仝']) || text.starts_with(|c: char| c.is_ascii_digit())
}

/// `text` without a leading 同, in any of its spellings, and the spaces around that.
fn skip_same_square(text: &str) -> &str {
    text.strip_prefix("同じく").unwrap_or(text).trim_start_matches(['同', '仝', ' '])
}

/// The move that narrowed `text` starts with, and the rest.
pub(super) fn parse(text: &str) -> Option<(Intent, &str)> {
    let mut intent = Intent::default();
    let text = text.trim_start();
    let mut rest = skip_same_square(text);
    let says_same_square = rest.len() < text.len();
    if let Some((to, after)) = two_digits(rest) {
        intent.to = Some(to);
        rest = skip_same_square(after);
    } else if !says_same_square {
        return None;
    }
    let (kind, rest) = piece(rest)?;
    intent.kind = Some(kind);
    let rest = read_suffixes(rest, &mut intent)?;
    if intent.drops {
        intent.from = None;
    }
    Some((intent, rest))
}

/// Reads what follows the piece's name, such as 右, 成 or `(77)`, into `intent`. Returns the rest,
/// or `None` if a bracket is malformed.
fn read_suffixes<'a>(mut rest: &'a str, intent: &mut Intent) -> Option<&'a str> {
    loop {
        let next = rest.trim_start();
        if let Some(after) =
            ["不成", "成らず", "ならず"].iter().find_map(|it| next.strip_prefix(it))
        {
            rest = after;
            continue;
        }
        let mut chars = next.chars();
        // After a space, these signs may as well start a word: 上手, 入玉, 打ち歩詰め.
        let is_sign = |c: char| c.is_ascii() || is_mark(c) || "右左直上引寄成不打".contains(c);
        let follows_space = next.len() < rest.len();
        if follows_space && !next.starts_with('(') && !next.chars().take(2).all(is_sign) {
            break;
        }
        match chars.next() {
            Some('生' | '合') => {}
            Some('成') => intent.promotes = true,
            Some('打') => intent.drops = true,
            Some('行' | '入') => intent.hints.push('上'),
            Some('下') => intent.hints.push('引'),
            Some(hint @ ('右' | '左' | '直' | '上' | '引' | '寄')) => intent.hints.push(hint),
            Some('(') => match chars
                .as_str()
                .split_once(')')
                .map(|(inside, after)| (inside.trim(), after))
            {
                Some(("00" | "打", after)) => {
                    intent.drops = true;
                    chars = after.chars();
                }
                Some((inside, after)) if inside.chars().all(|c| c == '0' || digit(c).is_some()) => {
                    intent.from = Some(two_digits(inside).filter(|(_, more)| more.is_empty())?.0);
                    chars = after.chars();
                }
                Some(_) => break,
                // A time whose bracket is not closed takes the rest of the line.
                None if chars.as_str().contains(':') => chars = "".chars(),
                None => return None,
            },
            _ => break,
        }
        rest = chars.as_str();
    }
    Some(rest)
}

impl Position {
    /// The legal move that `text` names in USI or Japanese notation.
    ///
    /// # Errors
    /// As [`Position::parse_move`].
    pub fn parse_written_move(&self, text: &str) -> Result<Move, PositionError> {
        let narrowed = narrow(text);
        let words = narrowed.trim().trim_start_matches(is_mark);
        let Some((intent, "")) = parse(words) else { return self.parse_move(words) };
        let text = excerpt(text);
        match intent.resolve(self, false) {
            Ok(Resolved::Legal(mv)) => Ok(mv),
            Ok(_) => Err(PositionError::IllegalMove { number: self.move_number(), text }),
            Err(cause) => Err(PositionError::UnclearMove { text, cause }),
        }
    }
}
