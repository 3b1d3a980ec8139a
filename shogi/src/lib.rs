//! Trusted shogi positions, their rules and their formats.
//!
//! This is the only crate that names the rules library, `rsshogi`, and it absorbs that library's
//! traps: a [`Position`] is always valid, and every move that it lists is legal.
//!
//! ```
//! use kansosen_shogi::Position;
//!
//! let position = Position::parse("startpos moves 7g7f 3c3d")?;
//! assert_eq!(position.legal_moves().len(), 39);
//! assert!(Position::parse("startpos moves 7g7e").is_err());
//! # Ok::<(), kansosen_shogi::PositionError>(())
//! ```
#![warn(unreachable_pub, unnameable_types)]

mod book;
mod declaration;
pub mod hcpe3;
mod impossible;
pub mod notation;
mod parse;
mod place;
mod position;
mod random;
pub mod record;
mod repetition;
pub mod text;

pub use book::{Book, BookError, BookMove};
pub use declaration::{Declared, EnteringCount, EnteringKingRule};
pub use impossible::Impossibility;
pub use parse::PositionError;
pub use place::{Place, coordinates};
pub use position::{HAND_KINDS, Position, attacks};
pub use random::random_positions;
pub use repetition::Repetition;
pub use rsshogi::board::MoveList;
pub use rsshogi::types::{Bitboard, Color, Move, Piece, PieceType, Square};
