//! Results as self-contained HTML pages and SVG pictures.
//!
//! Every page draws its positions with the one board component in `assets/board.js`. The scripts
//! know no rules of shogi: each move comes from Rust, legal and with its notation.
#![warn(unreachable_pub, unnameable_types)]

mod document;
mod page;
mod picture;
mod review;

pub use document::document_page;
pub use picture::picture;
pub use review::{digest_in, review_page};
