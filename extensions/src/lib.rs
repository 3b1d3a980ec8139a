//! Saying why: explanations of positions, reviews of games, mate problems and skill rules.
//!
//! Everything here returns typed values or text; nothing reads, prints or writes HTML.
//! A folder may use the single files, and the folders on the rows above its own:
//!
//! ```text
//! concepts                  what can be read off a board or a line, with no search
//! analysis                  asking for scores, lines and proofs
//! saliency, tsume, skill    one paper each
//! book                      an opening book from games
//! commentary                threats, reasons, commented trees and sentences
//! review                    a whole game
//! live, coach               commentary while a search runs; a player
//! ```
#![warn(unreachable_pub, unnameable_types)]

pub mod analysis;
mod basis;
pub mod book;
pub mod coach;
pub mod commentary;
pub mod concepts;
pub mod document;
mod error;
pub mod json;
mod language;
pub mod live;
mod logistic;
pub mod review;
pub mod saliency;
pub mod skill;
pub mod tsume;

pub use basis::Basis;
pub use error::Error;
pub use language::{Language, Text};
