//! The native backend: the ONNX graph is imported as fused steps, and run on our own kernels.

mod backward;
mod builder;
mod graph;
mod import;
mod layers;
mod program;

use parking_lot::Mutex;

use crate::kernels::Kernels;
use crate::{Backend, Error, Evaluation, InstructionSet, Model, Query};
pub use backward::{Differentiator, InputGradient, Output};
use program::{Program, Scratch};

/// The most positions run together. More would push the maps out of the second-level cache.
const CHUNK: usize = 8;

/// The arithmetic of the 3×3 convolutions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Precision {
    /// 16-bit integers where the kernels have them (x86), else floats.
    #[default]
    Int16,
    /// Floats throughout.
    Float32,
}

/// Choices for [`Native`]. The default is the fastest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct NativeSettings {
    /// `None` picks the fastest that the processor has.
    pub kernels: Option<InstructionSet>,
    /// The arithmetic.
    pub precision: Precision,
}

/// Runs dlshogi's ResNets on the calling thread, with no library.
pub struct Native {
    program: Program,
    name: String,
    idle: Mutex<Vec<Scratch>>,
}

impl Native {
    /// Compiles `model`.
    ///
    /// # Errors
    /// [`Error::Unsupported`] names an operator that it cannot run; [`Error::Kernels`] means
    /// that the processor lacks the kernels asked for.
    pub fn new(model: &Model, settings: NativeSettings) -> Result<Self, Error> {
        let kernels = settings.kernels.map_or(Ok(Kernels::fastest()), Kernels::new)?;
        let precision = kernels.precision(settings.precision);
        let name = format!("native ({}, {precision:?})", kernels.set().name()).to_lowercase();
        Ok(Self {
            program: Program::new(import::import(model)?, kernels, precision),
            name,
            idle: Mutex::default(),
        })
    }
}

impl Backend for Native {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, Error> {
        let mut scratch = self.idle.lock().pop().unwrap_or_default();
        let mut answers = Vec::with_capacity(queries.len());
        for chunk in queries.chunks(CHUNK) {
            self.program.run(chunk, &mut scratch, &mut answers);
        }
        self.idle.lock().push(scratch);
        answers.into_iter().map(Evaluation::checked).collect()
    }

    fn name(&self) -> String {
        self.name.clone()
    }
}
