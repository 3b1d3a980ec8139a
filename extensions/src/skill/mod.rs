//! Readable rules that set classes of players apart, by inductive logic programming.
//! After Chikara, Koshimura, Fujita and Hasegawa.
//!
//! | Step | Files |
//! |---|---|
//! | The language of rules | `vocabulary`, `clause`; `facts` about a move; `matching` a clause to them |
//! | Choosing the examples | `cohorts` makes the classes, `vet` checks their sizes, `sample` draws moves |
//! | Learning | `learn` runs `search` (from a `bottom` clause), and keeps what passes `significance` |
//! | Using the `rules` | `classifier` fits a model over them, and `estimate` applies it to a game |
//! | Writing them out | `words`, `prolog`, `report`, `json`, and `aleph` for the export |

mod aleph;
mod bottom;
mod classifier;
mod clause;
mod cohorts;
mod estimate;
mod facts;
pub mod json;
mod learn;
mod matching;
mod notice;
mod prolog;
mod report;
mod rules;
mod sample;
mod search;
mod significance;
mod vet;
mod vocabulary;
mod words;

#[cfg(test)]
mod tests;

pub use cohorts::{Cohorts, JudgedMove};
pub use estimate::Estimate;
pub use learn::{Study, learn};
pub use rules::Rules;
pub(crate) use significance::{Outcome, p_value};
