//! Reviewing a game: every move judged, and the few that decided it explained.
//!
//! `run.rs` has the steps in order, and yields a [`Review`]. The files after it in this list turn
//! that into words, JSON and KIF.

mod course;
mod final_position;
mod judgement;
mod loss;
mod praise;
mod quiz;
mod remarks;
mod repeats;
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
mod story;

pub use digest::Digest;
pub use json::ReviewJson;
pub use judgement::judge_moves;
pub(crate) use judgement::{CheckedMistake, Judgement, check_mistake, judge_game};
pub use outcome::outcome_in_words;
pub use player::PlayerReport;
pub use quiz::Quiz;
pub use reviewed::Review;
pub use run::{DEFAULT_PLAYOUTS, review_game};
pub use scan::{SearchedPosition, SecondLooks};
pub use story::{Passage, StoryPart};
pub use verdict::{Commentary, Label, Mark, MateSlip, Verdict};
