//! From a proof to its answer line: the attacker mates soonest and the defender resists longest.
//!
//! The first proof gives only upper bounds on lengths. The line is therefore read again and
//! again, each time trying harder to shorten the moves on it, until every attempt is disproved.
//! Each reading is called a pass.

mod defences;
mod reader;
mod shortcuts;
mod solution;
mod solve;
mod turn;

pub use solution::{Progress, Solution};
