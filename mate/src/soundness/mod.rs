//! Whether a composed problem is sound: one mate, one best defence, and nothing left in hand.

mod check;
mod cooks;
mod defences;
mod examination;
mod fault;
mod main_line;
mod notebook;
mod prover;

pub use fault::{Fault, FaultKind, Soundness};
pub use notebook::{SideLine, SideResult};
