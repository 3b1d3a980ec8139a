//! KIF and KI2, which differ only in how they list the moves.

mod line;
mod list;
mod reader;
mod setup;

pub(super) use line::{is_plain_header, mentions_moves, recognises};
pub(super) use reader::read;
