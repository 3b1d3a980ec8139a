//! What a problem is called, in the terminal and on a page that may be shared.

/// Who will read a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Readers {
    /// The user, who needs a path to find the file by.
    Owner,
    /// Anyone, so nothing is said of the folders in which the user keeps things.
    Anyone,
}

/// A problem's file and title.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub path: String,
    /// What stands for `path` on a page.
    pub file: String,
    pub title: Option<String>,
}

impl Name {
    pub(super) fn source(&self, readers: Readers) -> &str {
        match readers {
            Readers::Owner => &self.path,
            Readers::Anyone => &self.file,
        }
    }

    pub(super) fn full(&self, readers: Readers) -> String {
        match &self.title {
            Some(title) => format!("{} {title}", self.source(readers)),
            None => self.source(readers).into(),
        }
    }
}
