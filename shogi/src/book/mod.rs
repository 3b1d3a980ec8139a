//! Opening books in YaneuraOu's two formats.

mod binary;
mod line;
mod source;
mod text;

use std::io;
use std::path::{Path, PathBuf};

use crate::{Move, Position, Square};
use binary::BinaryBook;
use line::Entry;
use source::Source;
use text::{Skipped, TextIndex};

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

enum Format {
    Text(TextIndex),
    Binary(BinaryBook),
}

/// An open book.
pub struct Book {
    path: PathBuf,
    source: Source,
    format: Format,
}

/// The SFEN with the board turned round and the sides exchanged.
fn flip_sfen(sfen: &str) -> String {
    let other_side = |c: char| {
        if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() }
    };
    let fields: Vec<&str> = sfen.split(' ').collect();
    let [board, turn, hands, ..] = fields[..] else { unreachable!("a position wrote this SFEN") };
    // A promoted piece's `+` must stay in front of its letter.
    let board = board.split_inclusive(|c| c != '+').rev().flat_map(str::chars);
    let board: String = board.map(other_side).collect();
    let hands: String = hands.chars().map(other_side).collect();
    format!("{board} {} {hands}", if turn == "b" { "w" } else { "b" })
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
    /// Opens a book of at most 8 GiB.
    ///
    /// # Errors
    /// The file cannot be read, or holds no position.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        Self::read(path).map_err(|cause| error_in(path, &cause))
    }

    fn read(path: &Path) -> io::Result<Self> {
        let source = Source::open(path)?;
        let format = match BinaryBook::open(path)? {
            Some(binary) => Format::Binary(binary),
            None => Format::Text(TextIndex::read(&source)?),
        };
        Ok(Self { path: path.to_owned(), source, format })
    }

    /// A warning that names the first line that could not be read, and counts the others.
    /// `None` if every line was read.
    pub fn skipped(&self) -> Option<BookError> {
        let Format::Text(index) = &self.format else { return None };
        let Skipped { first_number: number, first_cause: cause, count } = index.skipped.as_ref()?;
        let rest = match count - 1 {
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

    /// The legal moves listed for `position`, whatever its move number.
    ///
    /// # Errors
    /// The file can no longer be read, or has changed.
    pub fn moves(&self, position: &Position) -> Result<Vec<BookMove>, BookError> {
        self.legal_moves_under(&position.sfen(), position, |mv| mv)
    }

    /// The moves listed for the same position with the sides exchanged, turned round.
    ///
    /// # Errors
    /// The file can no longer be read, or has changed.
    pub fn flipped_moves(&self, position: &Position) -> Result<Vec<BookMove>, BookError> {
        self.legal_moves_under(&flip_sfen(&position.sfen()), position, flip_move)
    }

    /// The moves listed under `sfen` that are legal in `position` once `orient` has turned them.
    fn legal_moves_under(
        &self,
        sfen: &str,
        position: &Position,
        orient: fn(Move) -> Move,
    ) -> Result<Vec<BookMove>, BookError> {
        let entries = match &self.format {
            Format::Text(index) => index.entries(&self.source, sfen),
            Format::Binary(binary) => binary.entries(sfen),
        };
        let entries = entries.map_err(|cause| error_in(&self.path, &cause))?;
        let mut moves = Vec::new();
        for Entry { mv, reply, score, count } in entries {
            let mv = orient(mv);
            if position.is_legal(mv) {
                let reply = reply.map(orient).filter(|&reply| position.after(mv).is_legal(reply));
                moves.push(BookMove { mv, reply, score, count });
            }
        }
        Ok(moves)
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
        let position = Position::parse(position).unwrap();
        let moves =
            [book.moves(&position).unwrap(), book.flipped_moves(&position).unwrap()].concat();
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
    fn a_binary_book_is_read_and_a_damaged_one_is_an_error() {
        use rsshogi::book::{YbbEntry, YbbMove, YbbWriter};
        let key = Position::start().inner.try_to_packed_sfen().unwrap();
        let mv = YbbMove::new(Move::from_usi("7g7f").unwrap(), -25, None).unwrap();
        let mut writer =
            YbbWriter::new(io::Cursor::new(Vec::new()), 1, Default::default()).unwrap();
        writer.write_entry(&YbbEntry::new(key, 1, vec![mv]).unwrap()).unwrap();
        let bytes = writer.finish().unwrap().into_inner();

        let (book, _file) = open(&bytes);
        let book = book.unwrap();
        assert_eq!(listed(&book, "startpos"), ["7g7f none -25 1"]);
        assert_eq!(listed(&book, "startpos moves pass"), ["3c3d none -25 1"]);
        assert!(listed(&book, "4k4/9/9/9/9/9/9/9/9 b G 1").is_empty());
        for length in 0..bytes.len() {
            let (book, _file) = open(&bytes[..length]);
            assert!(book.and_then(|book| book.moves(&Position::start())).is_err(), "{length}");
        }
    }

    #[test]
    fn other_files_are_refused() {
        for bytes in [&b""[..], b"hello\n", &[0; 100_000]] {
            assert!(open(bytes).0.err().unwrap().to_string().contains("not a book"));
        }
    }
}
