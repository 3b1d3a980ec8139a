//! Asking for scores, lines and proofs.
//!
//! An [`Analyst`] answers, and a [`Request`] says how much it may spend, when it must stop and
//! where partial results go. An analyst keeps nothing from a request but what it has learned
//! about positions.

mod analyst;
mod assessment;
mod claims;
mod judge;
mod network;
mod own_search;
mod parallel;
mod prover;
mod request;

pub use analyst::Analyst;
pub use assessment::Assessment;
pub use judge::OutsideJudge;
pub use network::Network;
pub(crate) use network::Opinion;
pub use own_search::OwnSearch;
#[cfg(test)]
pub(crate) use own_search::embedded;
pub(crate) use parallel::{Progress, map_in_parallel};
pub use prover::Prover;
pub use request::{MAX_PLAYOUTS, Request, Update};
