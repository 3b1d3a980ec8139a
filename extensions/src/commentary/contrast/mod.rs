//! Explaining a mistake by contrast: what happens after it that does not happen after the best move.
//!
//! `comparison.rs` follows both lines, and keeps what differs. `causes/` say what in the move let
//! that happen. `words.rs` puts the cause, the refutation and the harm into one reason.

mod causes;
mod comparison;
mod mistake;
mod words;

pub(super) use causes::cause_of;
pub(super) use comparison::Contrast;
pub(super) use mistake::Mistake;
