//! Saying why: explanations of positions, reviews of games, mate problems and skill rules.
//!
//! Everything here returns typed values or text; nothing reads or prints. The crate serves the
//! `kansosen` program, and its items are not a stable interface.

mod analyst;
mod desk;
pub mod draw;
pub mod explain;
mod formation;
pub mod json;
mod language;
mod logistic;
pub mod mention;
pub mod page;
mod phase;
pub mod review;
pub mod saliency;
pub mod skill;
mod tactics;
pub mod tsume;

pub use analyst::{Analyst, Assessment};
pub use desk::{Desk, Network};
pub use language::Language;
pub use phase::Phase;

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The backend failed, or cannot do what was asked.
    #[error(transparent)]
    Network(#[from] nn::Error),
    /// An outside engine failed.
    #[error("{0}")]
    Judge(String),
    /// What was given cannot be used.
    #[error("{0}")]
    Input(String),
    /// It was cancelled, or the time ran out.
    #[error("stopped before there was an answer")]
    Stopped,
}

/// For a step that the answer can do without: running out of time only leaves it out.
fn if_time<T>(step: Result<T, Error>) -> Result<Option<T>, Error> {
    match step {
        Err(Error::Stopped) => Ok(None),
        other => other.map(Some),
    }
}
