//! The USI protocol: commands in, `info` lines and answers out.
#![warn(unreachable_pub, unnameable_types)]

mod client;
mod command;
mod commentary;
mod info;
mod load;
mod options;
mod output;
mod searcher;
mod session;

pub use client::OutsideEngine;
pub use load::Loader;
pub use options::{OptionError, Options};
pub use session::run;
