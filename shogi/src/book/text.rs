//! Books in YaneuraOu's text format.
//!
//! Only an index is held in memory, 16 bytes a position, and the file need not be sorted. The
//! rules library's reader is not used because it refuses unsorted books and Shift_JIS comments.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::ops::ControlFlow::{Break, Continue};

use super::line::{Entry, Line};
use super::source::{Source, SourceLine};

/// A file is refused unless its first position starts within this many bytes.
const MAX_PREAMBLE_BYTES: u64 = 1 << 20;

/// Where a position is listed. A position may be listed in several places.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct IndexEntry {
    hash: u64,
    /// Where its `sfen` line starts, in bytes.
    offset: u64,
}

/// The lines that could not be read.
pub(super) struct Skipped {
    pub first_number: u64,
    pub first_cause: String,
    pub count: u64,
}

pub(super) struct TextIndex {
    /// Sorted by hash, for a binary search.
    index: Vec<IndexEntry>,
    pub skipped: Option<Skipped>,
}

/// A hash of an SFEN's board, turn and hands, whatever the order of the hands.
fn position_hash(sfen: &str) -> u64 {
    let mut words = sfen.split_whitespace();
    let (board, turn) = (words.next(), words.next());
    let mut hands: Vec<&str> =
        words.next().unwrap_or("").split_inclusive(char::is_alphabetic).collect();
    hands.sort_unstable();
    let mut hasher = DefaultHasher::new();
    (board, turn, hands).hash(&mut hasher);
    hasher.finish()
}

impl TextIndex {
    pub(super) fn read(source: &Source) -> io::Result<Self> {
        let (mut index, mut skipped) = (Vec::new(), None);
        source.scan(0, |SourceLine { text, number, offset }| {
            match Line::read(text) {
                Line::Position(sfen) => {
                    index.push(IndexEntry { hash: position_hash(sfen), offset })
                }
                Line::BadPosition(cause) | Line::BadEntry(cause) => {
                    let first = Skipped { first_number: number, first_cause: cause, count: 0 };
                    skipped.get_or_insert(first).count += 1;
                }
                Line::Entry(_) | Line::Empty => {}
            }
            if index.is_empty() && offset >= MAX_PREAMBLE_BYTES { Break(()) } else { Continue(()) }
        })?;
        if index.is_empty() {
            return Err(io::Error::other(
                "not a book in YaneuraOu's formats: no line is `sfen` and a position",
            ));
        }
        index.sort_unstable();
        Ok(Self { index, skipped })
    }

    /// The entries of a position, from every place where it is listed.
    pub(super) fn entries(&self, source: &Source, sfen: &str) -> io::Result<Vec<Entry>> {
        let hash = position_hash(sfen);
        let first = self.index.partition_point(|listing| listing.hash < hash);
        let mut entries = Vec::new();
        for listing in self.index[first..].iter().take_while(|listing| listing.hash == hash) {
            // Unless the position is still where the index says, the file has been rewritten.
            let mut position_found = false;
            source.scan(listing.offset, |line| {
                match Line::read(line.text) {
                    Line::Position(sfen) if line.offset == listing.offset => {
                        position_found = position_hash(sfen) == hash
                    }
                    Line::Position(_) | Line::BadPosition(_) => return Break(()),
                    Line::Entry(entry) => entries.push(entry),
                    Line::BadEntry(_) | Line::Empty => {}
                }
                if position_found { Continue(()) } else { Break(()) }
            })?;
            if !position_found {
                return Err(io::Error::other("it has changed since it was opened"));
            }
        }
        Ok(entries)
    }
}
