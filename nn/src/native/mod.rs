//! The native backend: the ONNX graph is imported as fused steps, and run on our own kernels.

mod backward;
mod builder;
mod graph;
mod import;
mod instruction;
mod integrated;
mod layers;
mod program;
mod rounding;
mod stem;

use parking_lot::Mutex;
use shogi::Position;

use crate::kernels::Kernels;
use crate::{Backend, Error, Evaluation, InstructionSet, Model, Precision, Query};
pub use backward::{Differentiator, InputGradient, Output};
use instruction::Scratch;
use program::Program;

const MAX_BATCH: usize = 8;
/// The cells of a batch's largest map. More would push the maps out of the second-level cache.
const MAX_BATCH_CELLS: usize = MAX_BATCH * 64 * crate::SQUARES;
/// A model with more weights is read from main memory at every run, so it gets the largest batch.
const MAX_CACHED_WEIGHTS: usize = 4_000_000;

/// Ordinary positions, from the opening to the endgame, in which the maps have their usual values.
const SAMPLE_POSITIONS: [&str; 8] = [
    "ln1g3nl/1rs1k1gs1/p1ppppbpp/6p2/7P1/P4SP2/1PPPPP2P/1BG1K2R1/LNS2G1NL b p 1",
    "ln3k1nl/1r1sg1g2/p2p1pspp/4p1p2/b3P2P1/3S1PP2/PP1P1SN1P/1BG4R1/LN1K1G2L w P2p 1",
    "l5snl/5gk2/2nppgbp1/prp2pp1p/1p7/P1PP4P/1PBS1PPP1/4R1GSL/LN5NK b SPg 1",
    "l5snl/5g1k1/2npp1gp1/prp2gp1p/1p1PS4/P1P1Sb2P/1PB3PP1/4R1GSL/LN5NK w P2p 1",
    "1ns6/2kggs3/1pppp4/5prn1/BPPP2b2/5PRP1/2NSP1P1P/4G1SK1/5G3 b N2L3P2l2p 1",
    "1ns5l/2k4r1/lpppggn2/p2s5/1NP1pp2p/2BS1PPS1/3P1G1PP/1R4GK1/L6NL w b5p 1",
    "l8/2g2k3/p1nspppl1/1ppp3G1/5P3/1PP1P1PPK/P1NPS1S1p/1R4G1+l/L4b1rb b Sg2n2p 1",
    "ln3k2l/br2s2P1/p1p2g1p1/3+B1p2P/3N5/2PSKP3/PP1PS4/1G3L+r2/LN2Ps3 w GN6Pg 1",
];

/// Choices for [`Native`]. The default is the fastest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct NativeSettings {
    /// `None` picks the fastest that the processor has.
    pub kernels: Option<InstructionSet>,
    /// The arithmetic.
    pub precision: Precision,
}

/// Runs ResNets on the calling thread, with no library.
pub struct Native {
    model: Model,
    program: Program,
    batch_size: usize,
    name: String,
    /// Working memory that no thread is using.
    spare_scratch: Mutex<Vec<Scratch>>,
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
        let name = format!("native ({}, {precision})", kernels.set());
        let sample = |sfen| {
            model.encode(&Query::new(&Position::parse(sfen).expect("a valid position"), &[]))
        };
        let program =
            Program::new(import::import(model)?, kernels, precision, &SAMPLE_POSITIONS.map(sample));
        let batch_size = if model.parameters() > MAX_CACHED_WEIGHTS {
            MAX_BATCH
        } else {
            (MAX_BATCH_CELLS / program.largest_map()).clamp(2, MAX_BATCH)
        };
        Ok(Self {
            model: model.clone(),
            program,
            batch_size,
            name,
            spare_scratch: Mutex::default(),
        })
    }

    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let mut scratch = self.spare_scratch.lock().pop().unwrap_or_default();
        let result = work(&mut scratch);
        self.spare_scratch.lock().push(scratch);
        result
    }

    /// The map that a mate head of ours reads, if the model takes one.
    pub(crate) fn trunk(&self, query: &Query) -> Option<Vec<f32>> {
        self.with_scratch(|scratch| {
            self.program.run(&[self.model.encode(query)], scratch);
            self.program.trunk(scratch).map(<[f32]>::to_vec)
        })
    }
}

impl Backend for Native {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, Error> {
        let encoded: Vec<_> = queries.iter().map(|query| self.model.encode(query)).collect();
        self.with_scratch(|scratch| {
            let batches = encoded.chunks(self.batch_size);
            let raw = batches.flat_map(|batch| self.program.run(batch, scratch));
            queries.iter().zip(raw).map(|(query, raw)| self.model.interpret(query, raw)).collect()
        })
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn name(&self) -> String {
        self.name.clone()
    }
}
