//! What can be read off a board or a line, with no search.

pub(crate) mod achievement;
pub(crate) mod activity;
pub(crate) mod balance;
pub(crate) mod board;
pub(crate) mod formation;
pub(crate) mod gain;
pub(crate) mod king_safety;
pub(crate) mod material;
mod phase;

pub use balance::balance_in_words;
pub use phase::Phase;
