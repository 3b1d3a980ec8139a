//! Results as self-contained HTML pages and SVG pictures, and the live board's server.
//!
//! Every page draws its positions with the one board component in `assets/board.js`. The scripts
//! know no rules of shogi: each move comes from Rust, legal and with its notation.
#![warn(unreachable_pub, unnameable_types)]

mod document;
mod page;
mod picture;
mod review;
mod sentence;
mod server;

pub use document::document_page;
pub use picture::picture;
pub use review::{digest_in, review_page};
pub use server::{BoardSettings, LiveBoard, Resources, drill_set_file};
