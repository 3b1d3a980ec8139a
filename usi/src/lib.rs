//! The USI protocol: commands in, `info` lines and answers out.
#![warn(unreachable_pub, unnameable_types)]

mod client;
mod command;
mod commentary;
mod data;
mod info;
mod log_file;
mod options;
mod output;
mod searcher;
mod session;
mod spectator;

pub use client::OutsideEngine;
pub use data::define_schemas;
pub use log_file::install_logger;
pub use options::{OptionError, Options};
pub use session::run;
pub use spectator::{Spectator, StartSpectator};
