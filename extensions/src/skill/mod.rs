//! Readable rules that set classes of players apart, by inductive logic programming.
//! After Chikara, Koshimura, Fujita and Hasegawa.
//!
//! ```text
//! cohorts -> sample -> facts -> search -> learn -> rules -> estimate
//!                        |                           |
//!                       aleph                  prolog, words, report
//! ```

mod aleph;
mod clause;
mod cohorts;
mod estimate;
mod facts;
mod learn;
mod prolog;
mod report;
mod rules;
mod sample;
mod search;
mod words;

#[cfg(test)]
mod tests;

pub use cohorts::Cohorts;
pub use estimate::Estimate;
pub use learn::{Study, learn};
pub use rules::Rules;
