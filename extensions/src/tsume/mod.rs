//! For composers: whether a mate problem is sound, and how beautiful it is.
//!
//! A [`Composition`] is the problem. [`Answer`] solves it, [`Check`] looks for its faults, and
//! [`Score`] gives points for the motifs in its solution.

mod answer;
mod check;
mod check_report;
mod collection;
mod composers;
mod composition;
mod detect;
mod difficulty;
mod effort;
pub mod json;
mod motif;
mod name;
mod notebook;
mod omissions;
mod score;
mod score_report;
mod variations;

pub use answer::Answer;
pub use check::Check;
pub use collection::Collection;
pub use composers::Composers;
pub use composition::{Composition, problem_in};
pub use effort::Effort;
pub use omissions::omissions;
pub use score::Score;
