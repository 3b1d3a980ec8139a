//! One compiled step, and how it runs on a batch.

use super::graph::{Activation, Layer, Operation, Shape, Step};
use super::layers::{self, combine};
use super::stem::{Addends, Stem};
use crate::kernels::{Aligned, ByteFilter, Epilogue, Filter, Kernels, Workspace, aligned_copy};
use crate::model::EncodedQuery;
use crate::{Precision, SQUARES};

/// Where a step's result is kept.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub buffer: usize,
    pub shape: Shape,
}

/// A step's operation, with its weights laid out for the kernels.
pub(super) enum Code {
    Convolve {
        filter: Filter,
        bias: Aligned,
    },
    /// With `only_destinations`, only the squares that the query's moves go to are worked out.
    ConvolveBytes {
        filter: ByteFilter,
        bias: Aligned,
        only_destinations: bool,
    },
    /// A 1×1 convolution with one output, which padding would make 32 times the work.
    Project {
        weights: Aligned,
        bias: f32,
    },
    Round {
        floor: f32,
    },
    Stem {
        stem: Stem,
        bias: Aligned,
    },
    Dense {
        weights: Aligned,
        bias: Aligned,
    },
    /// An operation that needs no compiling.
    Simple(Operation),
}

/// A compiled step, with the buffers that it reads and writes.
pub(super) struct Instruction {
    pub code: Code,
    pub inputs: Vec<Slot>,
    pub output: Slot,
    pub activation: Activation,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    pub buffers: Vec<Workspace>,
    work: Work,
}

/// What an instruction may use while it runs.
#[derive(Default)]
struct Work {
    cells: Workspace,
    bias: Workspace,
    squares: Vec<u8>,
    nonzero: Vec<(usize, f32)>,
    addends: Addends,
}

/// What a [`Operation::Round`] step does, and each channel's mean before it.
pub(super) struct Rounding {
    pub floor: f32,
    pub means: Vec<f32>,
}

/// Lays out a step's weights for the kernels. `rounding` is given if its first input is in bytes.
pub(super) fn compile(
    step: Step,
    rounding: Option<&Rounding>,
    kernels: Kernels,
    precision: Precision,
    spatial_planes: usize,
    only_destinations: bool,
) -> Code {
    let width = step.shape.width();
    let (layer, weights, bias) = match step.operation {
        Operation::Linear { layer, weights, bias } if layer != Layer::Scale => {
            (layer, weights, aligned_copy(&bias))
        }
        Operation::Round { floor } => return Code::Round { floor },
        simple => return Code::Simple(simple),
    };
    match (layer, rounding) {
        (Layer::Convolution { .. }, Some(Rounding { floor, means })) => Code::ConvolveBytes {
            filter: ByteFilter::new(&weights, width, *floor, means),
            bias,
            only_destinations,
        },
        (Layer::Convolution { taps: 1 }, _)
            if step.shape.channels == 1 && step.inputs.len() == 1 =>
        {
            let column: Vec<f32> = weights.into_iter().step_by(width).collect();
            Code::Project { weights: aligned_copy(&column), bias: bias[0] }
        }
        (Layer::Convolution { taps }, _) => {
            Code::Convolve { filter: kernels.filter(&weights, taps, width, precision), bias }
        }
        (Layer::Stem, _) => Code::Stem { stem: Stem::new(&weights, spatial_planes, width), bias },
        _ => Code::Dense { weights: aligned_copy(&weights), bias },
    }
}

impl Slot {
    pub(super) fn read(self, buffers: &[Workspace], position: usize) -> &[f32] {
        &buffers[self.buffer].cells()[position * self.shape.cells()..][..self.shape.cells()]
    }

    /// Each channel's mean over the squares of so many positions.
    pub(super) fn means(self, buffers: &[Workspace], positions: usize) -> Vec<f32> {
        let mut means = vec![0.0; self.shape.width()];
        let count = positions * self.shape.squares;
        for cells in buffers[self.buffer].cells().chunks(means.len()).take(count) {
            combine(&mut means, cells, |mean, cell| mean + cell / count as f32);
        }
        means
    }
}

/// The squares that `labels` lead to, with the last repeated to make a multiple of three.
fn destinations(labels: &[usize], squares: &mut Vec<u8>) {
    let wanted = labels.iter().fold(0_u128, |wanted, label| wanted | 1 << (label % SQUARES));
    squares.extend((0..SQUARES as u8).filter(|square| wanted >> square & 1 == 1));
    squares.resize(squares.len().next_multiple_of(3), squares.last().copied().unwrap_or(0));
}

impl Instruction {
    pub(super) fn run_batch(
        &self,
        kernels: Kernels,
        queries: &[EncodedQuery],
        Scratch { buffers, work }: &mut Scratch,
    ) {
        let Slot { buffer, shape } = self.output;
        buffers.resize_with(buffers.len().max(buffer + 1), Workspace::default);
        let mut target = std::mem::take(&mut buffers[buffer]);
        let outputs =
            target.writable(queries.len() * shape.cells()).chunks_exact_mut(shape.cells());
        for (index, (query, output)) in queries.iter().zip(outputs).enumerate() {
            let inputs = [0, 1, 2]
                .map(|n| self.inputs.get(n).map_or(&[][..], |slot| slot.read(buffers, index)));
            kernels.vectorised(
                #[inline(always)]
                || self.run(kernels, query, inputs, output, work),
            );
        }
        buffers[buffer] = target;
    }

    /// How a convolution ends: with `bias`, any map or vector among `addends`, and a ReLU.
    #[inline(always)]
    fn make_epilogue<'a>(
        &self,
        bias: &[f32],
        addends: [&'a [f32]; 2],
        sum: &'a mut Workspace,
    ) -> Epilogue<'a> {
        let sum = sum.writable(bias.len());
        sum.copy_from_slice(bias);
        let mut residual = None;
        for addend in addends {
            if addend.len() > bias.len() {
                residual = Some(addend);
            } else {
                combine(sum, addend, |a, b| a + b);
            }
        }
        let floor = if self.activation == Activation::Relu { 0.0 } else { f32::NEG_INFINITY };
        Epilogue { bias: sum, residual, floor, prefetch: false }
    }

    #[inline(always)]
    fn run(
        &self,
        kernels: Kernels,
        query: &EncodedQuery,
        [first, second, third]: [&[f32]; 3],
        output: &mut [f32],
        work: &mut Work,
    ) {
        match &self.code {
            Code::Convolve { filter, bias } => {
                let epilogue = self.make_epilogue(bias, [second, third], &mut work.bias);
                kernels.convolve(filter, first, epilogue, output, &mut work.cells);
            }
            Code::ConvolveBytes { filter, bias, only_destinations } => {
                work.squares.clear();
                if *only_destinations {
                    destinations(&query.labels, &mut work.squares);
                } else {
                    work.squares.extend(0..self.output.shape.squares as u8);
                }
                let epilogue = self.make_epilogue(bias, [second, third], &mut work.bias);
                kernels.convolve_bytes(filter, first, &work.squares, epilogue, output);
            }
            Code::Project { weights, bias } => {
                output.fill(0.0);
                let targets = output.iter_mut().step_by(self.output.shape.width());
                for (target, cells) in targets.zip(first.chunks_exact(weights.len())) {
                    *target = layers::dot(cells, weights) + bias;
                }
            }
            Code::Round { floor } => {
                kernels.round(first, self.inputs[0].shape.width(), *floor, output)
            }
            Code::Stem { stem, bias } => {
                stem.run(&query.planes, bias, output, &mut work.cells, &mut work.addends)
            }
            Code::Dense { weights, bias } => {
                output.copy_from_slice(bias);
                layers::dense(weights, self.inputs[0].shape, first, output, &mut work.nonzero);
            }
            Code::Simple(operation) => {
                operation.run_simple(first, second, |n| self.inputs[n].shape, output)
            }
        }
        let is_convolution =
            matches!(self.code, Code::Convolve { .. } | Code::ConvolveBytes { .. });
        if !(is_convolution && self.activation == Activation::Relu) {
            self.activation.apply(kernels, output);
        }
    }
}
