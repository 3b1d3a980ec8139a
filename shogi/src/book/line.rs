//! What one line of a book says.

use smallvec::SmallVec;

use crate::Move;
use crate::parse::usi_move;
use crate::text::excerpt;

/// The words that books have where there is no move or no number.
const PLACEHOLDERS: [&str; 5] = ["", "none", "resign", "win", "null"];

/// One book move. Its line is `move reply score depth count`, and only the move is required.
#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub mv: Move,
    pub reply: Option<Move>,
    pub score: i32,
    pub count: u64,
}

#[derive(Debug, PartialEq)]
pub(super) enum Line<'a> {
    /// The SFEN to which the next entries belong.
    Position(&'a str),
    Entry(Entry),
    /// Blank, a comment, or an entry without a move.
    Empty,
    /// A position that cannot be read, and why. The entries below it must not be given to the
    /// position above it.
    BadPosition(String),
    /// An entry that cannot be read, and why.
    BadEntry(String),
}

impl<'a> Line<'a> {
    pub(super) fn read(line: &'a str) -> Self {
        let line = line.split_once('#').map_or(line, |(before, _)| before);
        let line = line.split_once("//").map_or(line, |(before, _)| before);
        let (first, rest) =
            line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let is_sfen = first.eq_ignore_ascii_case("sfen");
        let bad_position = || {
            Self::BadPosition(format!("`{}` is not `sfen` and a position", excerpt(line.trim())))
        };
        match usi_move(first) {
            Some(mv) => entry(mv, columns(line)).map_or_else(Self::BadEntry, Self::Entry),
            None if is_sfen && has_sfen_form(rest) => Self::Position(rest),
            None if is_sfen || line.contains('/') => bad_position(),
            None if is_placeholder(first) => Self::Empty,
            None => Self::BadEntry(format!("`{}` is not a move in USI notation", excerpt(first))),
        }
    }
}

/// Parsing every position would make a large book slow to open, so only the form is checked.
fn has_sfen_form(sfen: &str) -> bool {
    let mut words = sfen.split_whitespace();
    words.next().is_some_and(|board| board.bytes().filter(|&byte| byte == b'/').count() == 8)
        && matches!(words.next(), Some("b" | "w"))
        && words.next().is_some()
}

fn is_placeholder(word: &str) -> bool {
    PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(word))
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The columns that we use after an entry's move. One that the line lacks is blank.
struct Columns<'a> {
    reply: &'a str,
    score: &'a str,
    count: &'a str,
}

/// Splits an entry. Some programs leave a column blank, and others pad columns with spaces.
fn columns(line: &str) -> Columns<'_> {
    let exact = single_spaced_columns(line.trim_start());
    exact.or_else(|| single_spaced_columns(line.trim())).unwrap_or_else(|| padded_columns(line))
}

/// Reads a line in which each space ends a column, so that two spaces enclose a blank column.
/// `None` unless that gives exactly five columns.
fn single_spaced_columns(line: &str) -> Option<Columns<'_>> {
    let words: SmallVec<[&str; 6]> = line.split(char::is_whitespace).take(6).collect();
    let [_move, reply, score, depth, count] = words[..] else { return None };
    // `7g7f  3c3d  50` splits into five too, but its reply then lands in a column of numbers.
    let has_text_for_number =
        [score, depth, count].iter().any(|word| !word.is_empty() && number(word).is_none());
    let is_padded = reply.is_empty() && has_text_for_number;
    (!is_padded).then_some(Columns { reply, score, count })
}

/// Reads a line in which any run of spaces ends a column.
fn padded_columns(line: &str) -> Columns<'_> {
    let mut words = line.split_whitespace().skip(1);
    match std::array::from_fn(|_| words.next().unwrap_or("")) {
        // A number straight after the move is the score: the reply is left out.
        [score, _depth, count, ""] if number(score).is_some() => {
            Columns { reply: "", score, count }
        }
        [reply, score, _depth, count] => Columns { reply, score, count },
    }
}

fn entry(mv: Move, Columns { reply, score, count }: Columns) -> Result<Entry, String> {
    let number_or = |default, word| match number(word) {
        Some(number) => Ok(number.round()),
        None if is_placeholder(word) => Ok(default),
        None => Err(format!("`{}` is not a number", excerpt(word))),
    };
    let score = number_or(0.0, score)? as i32;
    let count = number_or(1.0, count)? as u64;
    Ok(Entry { mv, reply: usi_move(reply), score, count })
}

#[test]
fn columns_keep_their_meaning_however_they_are_spaced() {
    for (line, has_reply, score, count) in [
        ("2g2f 8c8d 70 12 3", true, 70, 3),
        ("2g2f  70 12 3", false, 70, 3),
        ("2g2f  70 12 3 ", false, 70, 3),
        ("2g2f  70  ", false, 70, 1),
        ("2g2f  70", false, 70, 1),
        ("2g2f 8c8d   300", true, 0, 300),
        ("2g2f    300", false, 0, 300),
        ("2g2f\t8c8d\t\t12\t3", true, 0, 3),
        ("2g2f none none none 3", false, 0, 3),
        ("2g2f  8c8d  70", true, 70, 1),
        ("2g2f  none  70", false, 70, 1),
        ("2g2f   8c8d 70", true, 70, 1),
        ("  2g2f  8c8d  70  12  3  ", true, 70, 3),
        ("2g2f 8c8d +69.9 12.0 3.0", true, 70, 3),
        ("2g2f 8c8d 70 # 1 2", true, 70, 1),
    ] {
        let (mv, reply) =
            (usi_move("2g2f").unwrap(), if has_reply { usi_move("8c8d") } else { None });
        assert_eq!(Line::read(line), Line::Entry(Entry { mv, reply, score, count }), "{line:?}");
    }
    for line in
        ["2g2f none NaN 1 1", "2g2f none 1,200 1 1", "2g2f none 1 1 many", "２六歩 none 1 1 1"]
    {
        assert!(matches!(Line::read(line), Line::BadEntry(_)), "{line}");
    }
}
