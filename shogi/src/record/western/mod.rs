//! Western notation: PSN, PGN, and bare lists such as `1. P-7f P-3d 2. Bx2b+`.

mod moves;
mod reader;
mod token;

pub(super) use reader::read;
pub(super) use token::recognises;
