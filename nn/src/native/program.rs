//! A [`Graph`] compiled for one set of kernels, with a buffer assigned to each step.

use std::collections::HashMap;

use super::graph::{Graph, Operation, PolicyHead};
use super::instruction::{Instruction, Rounding, Scratch, Slot, compile};
use super::rounding::with_rounding;
use crate::kernels::Kernels;
use crate::model::EncodedQuery;
use crate::{Evaluation, Precision};

pub(super) struct Program {
    kernels: Kernels,
    instructions: Vec<Instruction>,
    policy: PolicyHead,
    policy_input: Slot,
    value: Slot,
    mate: Option<Slot>,
    trunk: Option<Slot>,
}

impl Program {
    /// Each step is run on `samples` as soon as it is compiled. A later convolution in bytes needs
    /// the means of its inputs, to make the rounding of its weights cancel there.
    pub(super) fn new(
        graph: Graph,
        kernels: Kernels,
        precision: Precision,
        samples: &[EncodedQuery],
    ) -> Self {
        let graph = if precision == Precision::Int8 { with_rounding(graph) } else { graph };
        let last_readers = graph.last_readers();
        let policy_input = graph.policy.input;
        let mut needed =
            graph.steps.iter().zip(&last_readers).filter(|(_, reader)| reader.is_some());
        let only_for_policy = needed.all(|(step, _)| !step.inputs.contains(&policy_input))
            && graph.trunk != Some(policy_input);
        let last_rounding =
            graph.steps.iter().rposition(|step| matches!(step.operation, Operation::Round { .. }));
        let mut scratch = Scratch::default();
        let mut roundings = HashMap::new();

        // A buffer is used again once its last reader has run, which keeps the batch in the cache.
        let mut busy_until: Vec<usize> = Vec::new();
        let mut slots = Vec::<Slot>::new();
        let mut instructions = Vec::new();
        for (index, step) in graph.steps.into_iter().enumerate() {
            let buffer =
                busy_until.iter().position(|&until| until < index).unwrap_or(busy_until.len());
            let output = Slot { buffer, shape: step.shape };
            slots.push(output);
            let Some(until) = last_readers[index] else { continue };
            busy_until.resize(busy_until.len().max(buffer + 1), 0);
            busy_until[buffer] = until;
            let inputs: Vec<Slot> = step.inputs.iter().map(|&input| slots[input]).collect();
            if let Operation::Round { floor } = step.operation {
                let means = inputs[0].means(&scratch.buffers, samples.len());
                roundings.insert(index, Rounding { floor, means });
            }
            let activation = step.activation;
            let rounding = step.inputs.first().and_then(|it| roundings.get(it));
            let only_destinations = index == policy_input && only_for_policy;
            let code = compile(
                step,
                rounding,
                kernels,
                precision,
                graph.spatial_planes,
                only_destinations,
            );
            let instruction = Instruction { code, inputs, output, activation };
            if last_rounding.is_some_and(|last| index < last) {
                instruction.run_batch(kernels, samples, &mut scratch);
            }
            instructions.push(instruction);
        }
        Self {
            kernels,
            instructions,
            policy: graph.policy,
            policy_input: slots[policy_input],
            value: slots[graph.value],
            mate: graph.mate.map(|mate| slots[mate]),
            trunk: graph.trunk.map(|trunk| slots[trunk]),
        }
    }

    /// The cells of its largest map.
    pub(super) fn largest_map(&self) -> usize {
        self.instructions.iter().map(|it| it.output.shape.cells()).max().unwrap_or(1)
    }

    /// Runs the queries a layer at a time, so that each layer's weights are fetched once. The
    /// answers are the graph's own outputs.
    pub(super) fn run(&self, queries: &[EncodedQuery], scratch: &mut Scratch) -> Vec<Evaluation> {
        for instruction in &self.instructions {
            instruction.run_batch(self.kernels, queries, scratch);
        }
        let buffers = &scratch.buffers;
        let answer = |(index, query): (usize, &EncodedQuery)| {
            let map = self.policy_input.read(buffers, index);
            let mut logits = vec![0.0; query.labels.len()];
            self.kernels.vectorised(
                #[inline(always)]
                || {
                    for (logit, &label) in logits.iter_mut().zip(&query.labels) {
                        *logit = self.policy.logit(map, label);
                    }
                },
            );
            let number = |slot: Slot| slot.read(buffers, index)[0];
            Evaluation { value: number(self.value), mate: self.mate.map(number), logits }
        };
        queries.iter().enumerate().map(answer).collect()
    }

    /// After a run: the first query's last map of the trunk, if the model says which that is.
    pub(super) fn trunk<'a>(&self, scratch: &'a Scratch) -> Option<&'a [f32]> {
        Some(self.trunk?.read(&scratch.buffers, 0))
    }
}
