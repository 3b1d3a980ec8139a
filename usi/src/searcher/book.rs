//! The opening book that the options name.

use std::path::PathBuf;

use engine::{BookSettings, Report};
use shogi::{Book, Position};

use crate::output::Output;

pub(super) struct BookFile {
    pub(super) path: PathBuf,
    /// `None` if it could not be opened.
    book: Option<Book>,
}

impl BookFile {
    /// Opens the book, and tells the host if that fails or if lines had to be skipped.
    pub(super) fn open(path: PathBuf, output: &Output) -> Self {
        let book = Book::open(&path).inspect_err(|error| output.error(error)).ok();
        if let Some(skipped) = book.as_ref().and_then(Book::skipped) {
            output.error(skipped);
        }
        Self { path, book }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.book.is_none()
    }

    pub(super) fn has_changed(&self) -> bool {
        self.book.as_ref().is_some_and(Book::has_changed)
    }

    /// The book's move in `position`, as if a search had found it.
    pub(super) fn report(
        &self,
        position: &Position,
        settings: BookSettings,
        output: &Output,
    ) -> Option<Report> {
        let line = engine::book_line(self.book.as_ref()?, position, settings);
        line.inspect_err(|error| output.error(error)).ok()?.map(Report::of_line)
    }
}
