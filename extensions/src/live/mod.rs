//! Commentary on a position while its search goes on, and while a person steps through a game.

mod last_move;
mod remarks;

pub use last_move::LastMove;
pub use remarks::Remarks;
