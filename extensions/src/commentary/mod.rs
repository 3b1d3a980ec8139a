//! Explaining one position: its threat, the reason for its best move, why not another move, and
//! a tree of the lines that a commentator would show.
//!
//! Facts are found first, as typed values. Each then becomes a [`Sentence`] in both languages.
//! `explain.rs` has the steps in order.

mod appraisal;
mod best_move;
mod brinkmate;
mod contrast;
mod ending;
mod explain;
mod explanation;
mod firm_line;
mod ideas;
pub mod json;
#[doc(hidden)]
pub mod mention;
mod objection;
mod objection_sentence;
mod query;
pub(crate) mod quote;
mod race;
pub(crate) mod reasons;
mod selection;
pub(crate) mod sentence;
mod standing;
mod terminal;
mod threat;
mod threat_search;
mod threat_sentence;
mod tree;
mod tree_search;
mod tree_text;

#[cfg(test)]
mod tests;

pub(crate) use best_move::name_best_move;
pub(crate) use explain::comment_on;
pub use explain::{Parts, explain};
pub use explanation::Explanation;
pub(crate) use ideas::Ideas;
pub(crate) use objection::{MAX_LOSS_OF_GOOD_MOVE, Objection, Role};
pub use query::answer_query;
pub use sentence::{Sentence, Topic};
pub(crate) use threat::{Threat, ThreatKind};
pub(crate) use threat_search::find_mating_threat;
pub use tree::{Branch, Source};
