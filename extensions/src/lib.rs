//! Saying why: explanations of positions, reviews of games, mate problems and skill rules.
//!
//! Everything here returns typed values or text; nothing reads or prints.
#![warn(unreachable_pub, unnameable_types)]

mod analyst;
mod desk;
mod draw;
pub mod explain;
mod formation;
pub mod json;
mod language;
mod logistic;
#[doc(hidden)]
pub mod mention;
mod network;
mod page;
mod parallel;
mod phase;
mod query;
pub mod review;
pub mod saliency;
pub mod skill;
mod tactics;
pub mod tsume;

pub use analyst::{Analyst, Assessment};
pub use desk::Desk;
pub use language::Language;
pub use network::Network;
pub use page::Report;
use phase::Phase;
pub use query::MAX_NODES;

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
