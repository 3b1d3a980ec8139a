//! Which moves a commentator would mention: one logistic model for ordinary moves, and one for
//! moves after a pass. After Kameko, Mori and Tsuruoka.

mod candidates;
mod examples;
mod fit;
mod models;

pub(super) use candidates::Candidates;
pub use examples::Commented;
pub use fit::{Fitted, fit};
pub(super) use models::Models;
