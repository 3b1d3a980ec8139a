//! Errors and warnings, each with the line of the file that it is about.

use crate::text::excerpt;

/// After this many warnings in one game, a last one says that there are more.
const MAX_WARNINGS: usize = 10;

/// Why a game, or a part of one, could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RecordError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// The parts of one game that the reader passed over.
#[derive(Debug, Clone, PartialEq, Default)]
pub(super) struct Warnings(Vec<RecordError>);

impl Warnings {
    pub(super) fn as_slice(&self) -> &[RecordError] {
        &self.0
    }

    pub(super) fn add(&mut self, line: usize, cause: String) {
        if self.0.len() < MAX_WARNINGS {
            self.0.push(RecordError { line, cause });
        } else if self.0.len() == MAX_WARNINGS {
            self.0.push(RecordError { line, cause: "more is passed over from here on".into() });
        }
    }

    /// Warns that `text` is not understood.
    pub(super) fn pass_over(&mut self, line: usize, text: &str) {
        self.add(line, format!("`{}` is not understood, and is passed over", excerpt(text)));
    }

    /// Puts the `earlier` warnings before these.
    pub(super) fn prepend(&mut self, earlier: Self) {
        self.0.splice(..0, earlier.0);
    }
}
