//! Models, and the backends that run them.
//!
//! A [`Model`] owns its encoder, its numbering of moves and its [`Profile`], so nothing outside
//! this crate knows which kind it has.
//!
//! ```
//! use kansosen_nn::{Backend, Model, Native, Query};
//! use shogi::Position;
//!
//! let backend = Native::new(&Model::embedded(), Default::default())?;
//! let position = Position::start();
//! let answers = backend.evaluate(&[Query::new(&position, &position.legal_moves())])?;
//! assert!((0.4..0.6).contains(&answers[0].value));
//! # Ok::<(), kansosen_nn::Error>(())
//! ```
#![warn(unreachable_pub, unnameable_types)]

mod backend;
mod board;
mod bounded_buffer;
mod calibration;
mod error;
mod folders;
mod install;
#[allow(unsafe_code)]
mod kernels;
mod kind;
mod kinds;
mod model;
mod native;
mod onnx;
mod planes;
mod precision;
mod profile;
mod runtime;
mod search_constants;
#[doc(hidden)]
pub mod training;
mod weight_files;

pub use backend::{Backend, Evaluation, Query};
pub use error::Error;
pub use folders::{EMBEDDED, Installed, ModelFolders};
pub use kernels::InstructionSet;
pub use kind::Package;
pub use model::Model;
pub use native::{Differentiator, InputGradient, Native, NativeSettings, Output};
pub use precision::Precision;
pub use profile::Profile;
pub use runtime::{OnnxRuntime, Provider, Requirement, RuntimeSettings};
pub use search_constants::{Averaging, Exploration, SearchConstants};

const SQUARES: usize = 81;
