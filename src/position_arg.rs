//! The POSITION argument: an SFEN, the argument of USI's `position`, or a record file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use shogi::Position;
use shogi::record::Record;
use shogi::text::excerpt;

use crate::{failures, reading};

pub enum PositionArg {
    /// An SFEN, or the argument of `position`.
    Written(Box<Position>),
    /// The first game of a file.
    File { path: PathBuf, record: Box<Record> },
}

impl PositionArg {
    pub fn read(words: &[String]) -> Result<Self> {
        let text = words.join(" ");
        if text != "-" && !Path::new(&text).is_file() {
            let position = Position::parse(&text).with_context(|| {
                format!("`{}` is neither a file nor a position", excerpt(&text))
            })?;
            return Ok(Self::Written(Box::new(position)));
        }
        let path = PathBuf::from(text);
        let record = Box::new(reading::records(&path).remove(0)?);
        failures::warn_of(&record, &path);
        Ok(Self::File { path, record })
    }

    pub fn record(&self) -> Option<&Record> {
        match self {
            Self::Written(_) => None,
            Self::File { record, .. } => Some(record),
        }
    }

    /// The position after `ply` moves, or else after all the legal ones.
    pub fn at_ply(&self, ply: Option<usize>) -> Result<Position> {
        let mut position = match self {
            Self::Written(position) => Position::clone(position),
            Self::File { record, .. } => record.end(),
        };
        let length = position.moves().len();
        let ply = ply.unwrap_or(length);
        if ply > length {
            self.refuse_foul()?;
            bail!("--ply: the game has only {length} moves");
        }
        for _ in ply..length {
            position.undo();
        }
        Ok(position)
    }

    /// The position that was written, or the one that `choose` picks from the record. If that is
    /// the record's last and a foul follows, it is not the position that the user meant.
    pub fn chosen_by(&self, choose: impl Fn(&Record) -> Position) -> Result<Position> {
        let Some(record) = self.record() else { return self.at_ply(None) };
        let position = choose(record);
        if position.moves().len() == record.moves().len() {
            self.refuse_foul()?;
        }
        Ok(position)
    }

    /// Fails if the record has an illegal move.
    fn refuse_foul(&self) -> Result<()> {
        match self {
            Self::Written(_) => Ok(()),
            Self::File { path, record } => reading::refuse_foul(record, path),
        }
    }

    /// Fails if `flag`, which writes to `output`, would overwrite the record.
    pub fn ensure_spared_by(&self, flag: &str, output: &Path) -> Result<()> {
        if let Self::File { path, .. } = self {
            ensure!(
                !crate::writing::is_same_file(output, path),
                "{flag} would overwrite {}",
                path.display()
            );
        }
        Ok(())
    }
}
