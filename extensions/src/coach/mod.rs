//! What a player keeps doing wrong, and what to practise.
//!
//! | Step | Files |
//! |---|---|
//! | Each game is searched once | `analysed` |
//! | Games are shared out among their players | `roster`, `pupil` |
//! | A mistake is of one kind | `habits` |
//! | A kind is a habit if players of like rank make it less often | `peers`, `profile` |
//! | When do the mistakes come? | `situations`, `rules`, `progress` |
//! | Positions to practise | `drill` |
//! | Writing it out | `report`, `json` |

mod analysed;
mod drill;
mod habits;
pub mod json;
mod peers;
mod profile;
mod progress;
mod pupil;
mod report;
mod roster;
mod rules;
mod situations;

pub use analysed::{AnalysedGame, DEFAULT_PLAYOUTS};
pub use drill::{DEFAULT_DRILL_PLAYOUTS, Drill, DrillSource};
pub use pupil::Pupil;
pub use report::Report;
pub use roster::Roster;
