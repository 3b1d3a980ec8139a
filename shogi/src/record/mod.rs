//! Game records: KIF, KI2, CSA, JKF, PSN, PGN, SFEN and USI text, and JSON lines.
//!
//! The readers are our own because reviews need what `rsshogi`'s do not give: a game up to its
//! foul, the loose ways in which programs write moves, and errors that name a line.
//!
//! [`read`] tells the format and calls its reader. The reader turns each written move into an
//! `Intent`, and a `Builder` resolves that against the position and adds it to the [`Record`].
//!
//! ```
//! let games = kansosen_shogi::record::read("▲７六歩 △３四歩 ▲２二角成 △同銀".as_bytes());
//! assert_eq!(games[0].as_ref().unwrap().moves().len(), 4);
//! ```

mod annotate;
mod builder;
mod csa;
mod diagram;
mod edit;
mod error;
mod file;
mod foul;
mod games;
mod intent;
mod japanese;
mod jkf;
mod json_lines;
mod kif;
mod lines;
mod outcome;
mod players;
mod reason;
mod sides;
mod time;
mod tree;
mod usi;
mod variations;
mod western;
mod write;

pub use edit::TreeMove;
pub use error::RecordError;
pub use file::{MAX_BYTES, read, seems_a_record};
pub use foul::{Foul, FoulKind};
pub use outcome::Outcome;
pub use reason::Reason;
pub use tree::Record;
pub use variations::Variation;
pub use write::kif_extension;
