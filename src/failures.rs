//! Telling the user what went wrong.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow};
use shogi::record::{Record, RecordError};

/// An error that only sets the exit status, because its causes have been printed already.
#[derive(Debug)]
pub struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("some inputs failed")
    }
}

impl std::error::Error for Reported {}

/// The messages of the errors in a batch, which goes on in spite of them.
#[derive(Default)]
pub struct Failures(pub Vec<String>);

impl Failures {
    /// Returns the value. An error is printed and kept instead, and gives `None`.
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result {
            complain(error);
            self.0.push(format!("{error:#}"));
        }
        result.ok()
    }

    /// Fails with [`Reported`] if there has been any error.
    pub fn finish(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(Reported.into()) }
    }
}

/// Says on standard error what went wrong, on one line.
pub fn complain(error: &anyhow::Error) {
    if !error.is::<Reported>() {
        let text = format!("{error:#}").replace(char::is_control, " ");
        let _ = writeln!(std::io::stderr(), "kansosen: {text}");
    }
}

/// Says on standard error what the reader passed over in a record, and returns the same lines.
pub fn warn_of(record: &Record, source: &Path) -> Vec<String> {
    let say = |warning: &RecordError| {
        let text = format!("{}:{}: {}", source.display(), warning.line, warning.cause);
        complain(&anyhow!("warning: {text}"));
        text
    };
    record.warnings().iter().map(say).collect()
}
