//! Commentary on a position while its search goes on, and while a person steps through a game.

mod companion;
mod last_move;
mod remarks;

pub use companion::{Companion, Finding, MAX_CANDIDATES};
pub use last_move::{LastMove, Occasion};
pub use remarks::Remarks;
