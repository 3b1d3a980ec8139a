//! Reviewing a game: every move judged, and the few that decided it explained.
//!
//! `run.rs` has the steps in order, and yields a [`Review`]. The files after it in this list turn
//! that into words, JSON and KIF.

mod loss;
mod quiz;
mod run;
mod scan;
mod turning_points;
mod verdict;
mod verdict_search;

mod accuracy;
mod digest;
mod json;
mod kif;
mod outcome;
mod player;
mod quiz_replies;
mod reviewed;

pub use digest::Digest;
pub use json::ReviewJson;
pub use player::PlayerReport;
pub use quiz::Quiz;
pub use reviewed::Review;
pub use run::{DEFAULT_PLAYOUTS, judge_moves, review_game};
pub use scan::{SearchedPosition, SecondLooks};
pub use verdict::{Commentary, Label, MateSlip, Verdict};
