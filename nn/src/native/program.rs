//! A [`Graph`] compiled for one set of kernels, with a buffer assigned to each step.

use super::graph::{Activation, Graph, Layer, Operation, PolicyHead, Shape, Step};
use super::layers::{self, Stem};
use crate::kernels::{Aligned, Filter, Finish, Kernels};
use crate::{Evaluation, Planes, Precision, Query};

/// Where a step's result is kept.
#[derive(Clone, Copy)]
struct Place {
    buffer: usize,
    shape: Shape,
}

enum Code {
    Convolve { filter: Filter, bias: Aligned },
    Stem { stem: Box<Stem>, bias: Aligned },
    Dense { weights: Aligned, bias: Aligned },
    Light(Operation),
}

struct Instruction {
    code: Code,
    inputs: Vec<Place>,
    output: Place,
    activation: Activation,
}

pub(super) struct Program {
    kernels: Kernels,
    instructions: Vec<Instruction>,
    policy: (PolicyHead, Place),
    value: Place,
    mate: Option<Place>,
    buffers: usize,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    buffers: Vec<Aligned>,
    work: Aligned,
    nonzero: Vec<(usize, f32)>,
}

fn compile(step: Step, kernels: Kernels, precision: Precision) -> Code {
    let width = step.shape.width();
    match step.operation {
        Operation::Linear { layer: Layer::Convolution { taps }, weights, bias } => Code::Convolve {
            filter: kernels.filter(&weights, taps, width, precision),
            bias: Aligned::copy_of(&bias),
        },
        Operation::Linear { layer: Layer::Stem, weights, bias } => {
            Code::Stem { stem: Box::new(Stem::new(&weights, width)), bias: Aligned::copy_of(&bias) }
        }
        Operation::Linear { layer: Layer::Dense, weights, bias } => {
            Code::Dense { weights: Aligned::copy_of(&weights), bias: Aligned::copy_of(&bias) }
        }
        light => Code::Light(light),
    }
}

impl Program {
    pub(super) fn new(graph: Graph, kernels: Kernels, precision: Precision) -> Self {
        let last = graph.last_readers();
        // A buffer is used again once its last reader has run, which keeps the batch in the cache.
        let mut busy_until: Vec<usize> = Vec::new();
        let (mut places, mut instructions) = (Vec::<Place>::new(), Vec::new());
        for (index, step) in graph.steps.into_iter().enumerate() {
            let buffer =
                busy_until.iter().position(|&until| until < index).unwrap_or(busy_until.len());
            let output = Place { buffer, shape: step.shape };
            places.push(output);
            let Some(until) = last[index] else { continue };
            busy_until.resize(busy_until.len().max(buffer + 1), 0);
            busy_until[buffer] = until;
            let inputs = step.inputs.iter().map(|&input| places[input]).collect();
            let activation = step.activation;
            instructions.push(Instruction {
                code: compile(step, kernels, precision),
                inputs,
                output,
                activation,
            });
        }
        let trunk = places[graph.policy.input];
        let (value, mate) = (places[graph.value], graph.mate.map(|mate| places[mate]));
        Self {
            kernels,
            instructions,
            policy: (graph.policy, trunk),
            value,
            mate,
            buffers: busy_until.len(),
        }
    }

    /// Runs the queries a layer at a time, so that each layer's weights are fetched once.
    pub(super) fn run(
        &self,
        queries: &[Query],
        scratch: &mut Scratch,
        answers: &mut Vec<Evaluation>,
    ) {
        let Scratch { buffers, work, nonzero } = scratch;
        buffers.resize_with(self.buffers, Aligned::default);
        for instruction in &self.instructions {
            let Place { buffer, shape } = instruction.output;
            let mut target = std::mem::take(&mut buffers[buffer]);
            let outputs =
                target.scratch(queries.len() * shape.cells()).chunks_exact_mut(shape.cells());
            for (index, (query, output)) in queries.iter().zip(outputs).enumerate() {
                let inputs = [0, 1].map(|n| {
                    instruction.inputs.get(n).map_or(&[][..], |place| place.read(buffers, index))
                });
                self.kernels.vectorised(
                    #[inline(always)]
                    || {
                        instruction.run(
                            self.kernels,
                            &query.planes,
                            inputs,
                            output,
                            (work, nonzero),
                        )
                    },
                );
            }
            buffers[buffer] = target;
        }
        let (head, trunk) = &self.policy;
        for (index, query) in queries.iter().enumerate() {
            let (map, mut logits) = (trunk.read(buffers, index), vec![0.0; query.labels.len()]);
            self.kernels.vectorised(
                #[inline(always)]
                || {
                    for (logit, &label) in logits.iter_mut().zip(&query.labels) {
                        *logit = head.logit(map, label.into());
                    }
                },
            );
            let number = |place: Place| place.read(buffers, index)[0];
            answers.push(Evaluation {
                value: number(self.value),
                mate: self.mate.map(number),
                logits,
            });
        }
    }
}

impl Place {
    fn read(self, buffers: &[Aligned], position: usize) -> &[f32] {
        &buffers[self.buffer][position * self.shape.cells()..][..self.shape.cells()]
    }
}

impl Instruction {
    #[inline(always)]
    fn run(
        &self,
        kernels: Kernels,
        planes: &Planes,
        [first, second]: [&[f32]; 2],
        output: &mut [f32],
        (work, nonzero): (&mut Aligned, &mut Vec<(usize, f32)>),
    ) {
        match &self.code {
            Code::Convolve { filter, bias } => {
                let relu = self.activation == Activation::Relu;
                let residual = Some(second).filter(|second| !second.is_empty());
                let finish = Finish {
                    bias,
                    residual,
                    floor: if relu { 0.0 } else { f32::NEG_INFINITY },
                    streaming: false,
                };
                kernels.convolve(filter, first, finish, output, work);
                if relu {
                    return;
                }
            }
            Code::Stem { stem, bias } => stem.run(planes, bias, output, work),
            Code::Dense { weights, bias } => {
                output.copy_from_slice(bias);
                layers::dense(weights, self.inputs[0].shape, first, output, nonzero);
            }
            Code::Light(operation) => {
                operation.run_light([first, second], |n| self.inputs[n].shape, output)
            }
        }
        self.activation.apply(output);
    }
}
