//! Opening books in YaneuraOu's text format.
//!
//! Only an index is held in memory, 16 bytes a position, and the file need not be sorted. The
//! rules library's reader is not used because it refuses unsorted books and Shift_JIS comments.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::{Move, Position};

/// The largest public books are about a tenth of this.
const MAX_BYTES: u64 = 8 << 30;
const MAX_LINE: u64 = 1 << 16;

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
    /// Each position's hash, and where its moves start; sorted.
    index: Vec<(u64, u64)>,
}

/// A hash of an SFEN's board, turn and hands, whatever the order of the hands.
fn hash(sfen: &str) -> u64 {
    let mut words = sfen.split_ascii_whitespace();
    let (board, turn) = (words.next(), words.next());
    let mut hands: Vec<&str> =
        words.next().unwrap_or("").split_inclusive(char::is_alphabetic).collect();
    hands.sort_unstable();
    let mut hasher = DefaultHasher::new();
    (board, turn, hands).hash(&mut hasher);
    hasher.finish()
}

/// Visits each trimmed line with the bytes read so far, until `visit` returns false.
fn scan(file: File, mut visit: impl FnMut(&str, u64) -> bool) -> io::Result<()> {
    let (mut reader, mut line, mut offset) = (BufReader::new(file), Vec::new(), 0);
    loop {
        line.clear();
        let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? as u64;
        offset += length;
        if length == MAX_LINE {
            return Err(io::Error::other(
                "not a book in YaneuraOu's text format: a line is over 64 KiB",
            ));
        } else if length == 0
            || !visit(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim(), offset)
        {
            return Ok(());
        }
    }
}

fn after_sfen(line: &str) -> Option<&str> {
    line.strip_prefix("sfen").filter(|rest| rest.starts_with(char::is_whitespace))
}

impl Book {
    /// Indexes a book of at most 8 GiB.
    ///
    /// # Errors
    /// The file cannot be read, or holds no position.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let mut book = Self { path: path.to_owned(), index: Vec::new() };
        book.index = Self::read_index(path).map_err(|error| book.error(&error))?;
        Ok(book)
    }

    fn read_index(path: &Path) -> io::Result<Vec<(u64, u64)>> {
        let metadata = path.metadata()?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(io::Error::other("not a file of at most 8 GiB"));
        }
        let mut index = Vec::new();
        scan(File::open(path)?, |line, offset| {
            index.extend(after_sfen(line).map(|sfen| (hash(sfen), offset)));
            !index.is_empty() || offset < 16 * MAX_LINE
        })?;
        if index.is_empty() {
            return Err(io::Error::other(
                "not a book in YaneuraOu's text format: no UTF-8 or Shift_JIS line starts with `sfen`",
            ));
        }
        index.sort_unstable();
        Ok(index)
    }

    fn error(&self, error: &io::Error) -> BookError {
        BookError(format!("{}: {error}", self.path.display()))
    }

    /// The legal moves listed for `position`, whatever its move number.
    ///
    /// # Errors
    /// The file can no longer be read.
    pub fn moves(&self, position: &Position) -> Result<Vec<BookMove>, BookError> {
        let (key, mut moves) = (hash(&position.sfen()), Vec::new());
        let first = self.index.partition_point(|&(hash, _)| hash < key);
        for &(_, offset) in self.index[first..].iter().take_while(|&&(hash, _)| hash == key) {
            let file = File::open(&self.path)
                .and_then(|mut file| file.seek(SeekFrom::Start(offset)).map(|_| file));
            let visit = |line: &str, _| {
                moves.extend(read_move(position, line));
                after_sfen(line).is_none()
            };
            file.and_then(|file| scan(file, visit)).map_err(|error| self.error(&error))?;
        }
        Ok(moves)
    }
}

/// `move reply score depth count`, of which only the move is required.
fn read_move(position: &Position, line: &str) -> Option<BookMove> {
    let mut words = line.split_whitespace();
    let mv = position.parse_move(words.next()?).ok()?;
    let mut after = position.clone();
    after.play(mv);
    let reply = words.next().and_then(|reply| after.parse_move(reply).ok());
    let score = words.next().and_then(|score| score.parse().ok()).unwrap_or(0);
    Some(BookMove {
        mv,
        reply,
        score,
        count: words.nth(1).and_then(|count| count.parse().ok()).unwrap_or(1),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOOK: &str = "#YANEURAOU-DB2016 1.00
sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 0
7g7f 3c3d 30 20 5
# 居飛車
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

    #[test]
    fn a_book_reads_however_it_was_saved() {
        let windows = format!("\u{feff}{}", BOOK.replace('\n', " \r\n\r\n").replace(' ', "  "));
        for bytes in [BOOK.as_bytes(), windows.as_bytes(), &encoding_rs::SHIFT_JIS.encode(BOOK).0] {
            let (book, _file) = open(bytes);
            let listed = |text| {
                let moves = book.as_ref().unwrap().moves(&Position::parse(text).unwrap()).unwrap();
                Vec::from_iter(moves.iter().map(|m| {
                    format!("{} {:?} {} {}", m.mv, m.reply.map(Move::to_usi), m.score, m.count)
                }))
            };
            assert_eq!(listed("startpos"), ["7g7f Some(\"3c3d\") 30 5", "2g2f None -10 2"]);
            assert_eq!(listed("4k4/9/9/9/9/9/9/9/4K4 b R2Pp 1"), ["R*5e None 0 1"]);
            assert!(listed("startpos moves 7g7f").is_empty());
        }
    }

    #[test]
    fn other_files_are_refused() {
        for bytes in [&b""[..], b"hello\n", &[0; 100_000]] {
            assert!(open(bytes).0.err().unwrap().to_string().contains("not a book"));
        }
    }
}
