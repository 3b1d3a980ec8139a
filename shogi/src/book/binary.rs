//! YaneuraOu's binary books (`.ybb`). They are sorted, so nothing is read until it is looked up.

use std::io::{self, Read};
use std::path::Path;

use rsshogi::book::{YbbBook, YbbBookOpenOptions, YbbStorageMode, YbbValidationMode};

use super::line::Entry;
use crate::Position;

/// How such a file starts, before its version.
const SIGNATURE: &[u8] = b"YANE-BINBOOK";

pub(super) struct BinaryBook(YbbBook);

impl BinaryBook {
    /// `None` if the file is of another kind.
    pub(super) fn open(path: &Path) -> io::Result<Option<Self>> {
        let mut start = Vec::new();
        std::fs::File::open(path)?.take(SIGNATURE.len() as u64).read_to_end(&mut start)?;
        if start != SIGNATURE {
            return Ok(None);
        }
        let options = YbbBookOpenOptions::new()
            .with_ignore_ply(true)
            .with_storage_mode(YbbStorageMode::File)
            .with_validation_mode(YbbValidationMode::OnAccess);
        YbbBook::open_with_options(path, options)
            .map(|book| Some(Self(book)))
            .map_err(io::Error::other)
    }

    /// The format has no replies and no counts.
    pub(super) fn entries(&self, sfen: &str) -> io::Result<Vec<Entry>> {
        let position = Position::parse(sfen).map_err(io::Error::other)?;
        // It has no way to write a position that lacks a piece.
        let Ok(key) = position.inner.try_to_packed_sfen() else { return Ok(Vec::new()) };
        let found = self.0.lookup_packed_sfen(key, 0).map_err(io::Error::other)?;
        let moves = found.iter().flat_map(|found| found.moves());
        Ok(moves
            .map(|it| Entry { mv: it.mv(), reply: None, score: it.eval().into(), count: 1 })
            .collect())
    }
}
