//! Opening books in YaneuraOu's text format.
//!
//! Only an index is held in memory, 16 bytes a position, and the file need not be sorted. The
//! rules library's reader is not used because it refuses unsorted books and Shift_JIS comments.

mod line;
mod source;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Move, Position, Square};
use line::{Entry, Line};
use source::Source;

/// A file is no book if no position starts within this many bytes.
const LONGEST_PREAMBLE: u64 = 1 << 20;

/// Why a book cannot be used. The message names the file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BookError(String);

/// A legal move that a book lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// The expected reply, if one is given and legal.
    pub reply: Option<Move>,
    /// In centipawns, for the side to move.
    pub score: i32,
    /// How often it was played.
    pub count: u64,
}

/// An open book.
pub struct Book {
    path: PathBuf,
    source: Source,
    /// Each position's hash, and where its line starts; sorted.
    index: Vec<(u64, u64)>,
    /// The number of the first line that cannot be read, with the cause; and how many there are.
    first_skipped: Option<(u64, String)>,
    skipped: u64,
}

/// A hash of an SFEN's board, turn and hands, whatever the order of the hands.
fn hash(sfen: &str) -> u64 {
    let mut words = sfen.split_whitespace();
    let (board, turn) = (words.next(), words.next());
    let mut hands: Vec<&str> =
        words.next().unwrap_or("").split_inclusive(char::is_alphabetic).collect();
    hands.sort_unstable();
    let mut hasher = DefaultHasher::new();
    (board, turn, hands).hash(&mut hasher);
    hasher.finish()
}

/// The SFEN with the board turned round and the sides exchanged.
fn flip_sfen(sfen: &str) -> String {
    let other_side = |c: char| {
        if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() }
    };
    let words: Vec<&str> = sfen.split(' ').collect();
    let board = words[0].split_inclusive(|c| c != '+').rev().flat_map(str::chars);
    let board: String = board.map(other_side).collect();
    let hands: String = words[2].chars().map(other_side).collect();
    format!("{board} {} {hands}", if words[1] == "b" { "w" } else { "b" })
}

/// The same move on a board that is turned round.
fn flip_move(mv: Move) -> Move {
    let flip = |square: Square| Square::from_index(80 - square.to_index());
    match mv.dropped_piece() {
        Some(kind) => Move::drop(kind, flip(mv.to_sq())),
        None if mv.is_promotion() => Move::promotion(flip(mv.from_sq()), flip(mv.to_sq())),
        None => Move::normal(flip(mv.from_sq()), flip(mv.to_sq())),
    }
}

fn error_in(path: &Path, cause: &io::Error) -> BookError {
    BookError(format!("{}: {cause}", path.display()))
}

impl Book {
    /// Indexes a book of at most 8 GiB.
    ///
    /// # Errors
    /// The file cannot be read, or holds no position.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        Self::read(path).map_err(|cause| error_in(path, &cause))
    }

    fn read(path: &Path) -> io::Result<Self> {
        let source = Source::open(path)?;
        let (mut index, mut first_skipped, mut skipped) = (Vec::new(), None, 0);
        source.scan(0, |text, number, offset| {
            match Line::read(text) {
                Line::Position(sfen) => index.push((hash(sfen), offset)),
                Line::BadPosition(cause) | Line::BadEntry(cause) => {
                    first_skipped.get_or_insert((number, cause));
                    skipped += 1;
                }
                Line::Entry(_) | Line::Empty => {}
            }
            !index.is_empty() || offset < LONGEST_PREAMBLE
        })?;
        if index.is_empty() {
            return Err(io::Error::other(
                "not a book in YaneuraOu's text format: no line is `sfen` and a position",
            ));
        }
        index.sort_unstable();
        Ok(Self { path: path.to_owned(), source, index, first_skipped, skipped })
    }

    /// If some lines could not be read: the first of them, and how many they are.
    pub fn skipped(&self) -> Option<BookError> {
        let (number, cause) = self.first_skipped.as_ref()?;
        let rest = match self.skipped - 1 {
            0 => String::new(),
            others => format!(", with {others} more"),
        };
        Some(BookError(format!(
            "{}:{number}: {cause}; the line is skipped{rest}",
            self.path.display()
        )))
    }

    /// Whether the file has been saved again, or removed, since it was opened.
    pub fn has_changed(&self) -> bool {
        self.source.has_changed()
    }

    /// The legal moves listed for `position`, whatever its move number. If there are none, those
    /// of the same position with the sides exchanged are turned round.
    ///
    /// # Errors
    /// The file can no longer be read, or has changed.
    pub fn moves(&self, position: &Position) -> Result<Vec<BookMove>, BookError> {
        let listed = |sfen: &str, orient: fn(Move) -> Move| {
            let entries = self.entries(hash(sfen)).map_err(|cause| error_in(&self.path, &cause))?;
            let legal = entries.into_iter().filter_map(|entry| {
                let mv = orient(entry.mv);
                position.is_legal(mv).then(|| BookMove {
                    mv,
                    reply: entry
                        .reply
                        .map(orient)
                        .filter(|&reply| position.after(mv).is_legal(reply)),
                    score: entry.score,
                    count: entry.count,
                })
            });
            Ok(legal.collect::<Vec<_>>())
        };
        let sfen = position.sfen();
        let moves = listed(&sfen, |mv| mv)?;
        if moves.is_empty() { listed(&flip_sfen(&sfen), flip_move) } else { Ok(moves) }
    }

    /// What is listed under each line of the position with this hash.
    fn entries(&self, key: u64) -> io::Result<Vec<Entry>> {
        let (first, mut entries) =
            (self.index.partition_point(|&(hash, _)| hash < key), Vec::new());
        for &(_, start) in self.index[first..].iter().take_while(|&&(hash, _)| hash == key) {
            let mut is_in_place = false;
            self.source.scan(start, |text, _, offset| {
                match Line::read(text) {
                    Line::Position(sfen) if offset == start => is_in_place = hash(sfen) == key,
                    Line::Position(_) | Line::BadPosition(_) => return false,
                    Line::Entry(entry) => entries.push(entry),
                    Line::BadEntry(_) | Line::Empty => {}
                }
                is_in_place
            })?;
            if !is_in_place {
                return Err(io::Error::other("it has changed since it was opened"));
            }
        }
        Ok(entries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOOK: &str = "#YANEURAOU-DB2016 1.00
sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 0
7g7f 3c3d 30 20 5
# 居飛車の上手な不成
2g2f none -10 20 2
5e5d none 900 1 1
sfen 4k4/9/9/9/9/9/9/9/4K4 b 2PRp 41
R*5e
";

    fn open(bytes: &[u8]) -> (Result<Book, BookError>, tempfile::NamedTempFile) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        (Book::open(file.path()), file)
    }

    fn listed(book: &Book, position: &str) -> Vec<String> {
        let moves = book.moves(&Position::parse(position).unwrap()).unwrap();
        let reply = |found: &BookMove| found.reply.map_or("none".into(), Move::to_usi);
        moves.iter().map(|m| format!("{} {} {} {}", m.mv, reply(m), m.score, m.count)).collect()
    }

    #[test]
    fn a_book_reads_however_it_was_saved() {
        let windows = format!("\u{feff}{}", BOOK.replace('\n', " \r\n\r\n").replace(' ', "  "));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let old_mac = BOOK.replace('\n', "\r").replace(' ', "\t").replace("sfen", "SFEN");
        let wide_spaces = BOOK.trim_end().replace(' ', "\u{3000}");
        let shift_jis = encoding_rs::SHIFT_JIS.encode(&wide_spaces).0;
        for bytes in [BOOK.as_bytes(), windows.as_bytes(), &utf16, old_mac.as_bytes(), &shift_jis] {
            let (book, _file) = open(bytes);
            let book = book.unwrap();
            assert_eq!(book.skipped(), None);
            assert_eq!(listed(&book, "startpos"), ["7g7f 3c3d 30 5", "2g2f none -10 2"]);
            assert_eq!(listed(&book, "4k4/9/9/9/9/9/9/9/4K4 b R2Pp 1"), ["R*5e none 0 1"]);
            assert!(listed(&book, "startpos moves 7g7f").is_empty());
        }
    }

    #[test]
    fn a_missing_position_is_looked_up_turned_round() {
        let (book, _file) = open(BOOK.as_bytes());
        let book = book.unwrap();
        assert_eq!(listed(&book, "startpos moves pass"), ["3c3d 7g7f 30 5", "8c8d none -10 2"]);
        assert_eq!(listed(&book, "4k4/9/9/9/9/9/9/9/4K4 w Pr2p 1"), ["R*5e none 0 1"]);
    }

    #[test]
    fn a_position_turned_round_has_the_same_moves_turned_round() {
        for position in crate::random_positions(5).take(300) {
            let flipped = Position::parse(&flip_sfen(&position.sfen())).unwrap();
            let moves = position.legal_moves();
            assert_eq!(moves.len(), flipped.legal_moves().len());
            assert!(moves.iter().all(|&mv| flipped.is_legal(flip_move(mv))), "{position:?}");
        }
    }

    #[test]
    fn lines_that_cannot_be_read_are_named_and_skipped() {
        let broken = BOOK.replace("-10", "1O").replace("/4K4 b 2PRp 41\nR*5e", "\n1g1f");
        let (book, _file) = open(broken.replace('\n', "\r\n").as_bytes());
        let book = book.unwrap();
        let skipped = book.skipped().unwrap().to_string();
        assert!(
            skipped.ends_with(":5: `1O` is not a number; the line is skipped, with 1 more"),
            "{skipped}"
        );
        assert_eq!(listed(&book, "startpos"), ["7g7f 3c3d 30 5"]);
    }

    #[test]
    fn an_old_index_is_never_used_on_a_new_file() {
        let (book, file) = open(BOOK.as_bytes());
        let book = book.unwrap();
        assert!(!book.has_changed());
        std::fs::write(file.path(), BOOK.replace(" b - 0", " w P 10")).unwrap();
        assert!(book.has_changed());
        assert!(book.moves(&Position::start()).unwrap_err().to_string().contains("has changed"));
    }

    #[test]
    fn other_files_are_refused() {
        for bytes in [&b""[..], b"hello\n", &[0; 100_000]] {
            assert!(open(bytes).0.err().unwrap().to_string().contains("not a book"));
        }
    }
}
