//! The options: typed values, with their names only at the protocol's edge.

mod by_name;
mod choices;
mod for_judge;
mod for_model;
mod settings;
mod table;
mod value;

pub use by_name::OptionError;
pub(crate) use choices::{BoardMode, HostLanguage};
pub use table::Options;
