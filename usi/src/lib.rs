//! The USI protocol: commands in, `info` lines and answers out.

mod command;
mod info;
mod load;
mod options;
mod output;
mod searcher;
mod session;

pub use load::Loader;
pub use options::{OptionError, Options};
pub use session::run;
