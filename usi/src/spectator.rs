//! The option `Board`: something outside this crate that watches the searches.

use extensions::Language;
use extensions::analysis::Assessment;
use shogi::Position;

use crate::Options;

/// The live board, as the protocol sees it. It stops when it is dropped.
pub trait Spectator: Send + Sync {
    /// Where the user finds it.
    fn address(&self) -> String;

    /// Is told each position that is searched, and then what the search finds.
    fn show(&self, position: &Position, assessment: Option<Assessment>);
}

/// Starts a [`Spectator`], in the commentary's language if there is one. The flag says whether to
/// open it in the browser.
pub type StartSpectator =
    fn(&Options, Option<Language>, bool) -> Result<Box<dyn Spectator>, String>;
