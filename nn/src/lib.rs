//! The network: its input planes, and the backends that run it.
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
mod error;
mod extra_planes;
#[allow(unsafe_code)]
mod kernels;
mod labels;
mod model;
mod native;
mod onnx;
mod planes;
mod runtime;
#[doc(hidden)]
pub mod training;

pub use backend::{Backend, Evaluation, Query};
pub use error::Error;
pub use kernels::InstructionSet;
pub use labels::{LABELS, move_label};
pub use model::Model;
pub use native::{Differentiator, InputGradient, Native, NativeSettings, Output, Precision};
pub use planes::{Input, Planes};
pub use runtime::{OnnxRuntime, Provider, RuntimeSettings};

const SQUARES: usize = 81;
