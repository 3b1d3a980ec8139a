//! A [`Graph`] compiled for one set of kernels, with a buffer assigned to each step.

use std::collections::HashMap;

use super::graph::{Graph, Operation, PolicyHead};
use super::instruction::{Instruction, Place, Rounding, Scratch, compile};
use super::rounding::with_rounding;
use crate::kernels::Kernels;
use crate::model::Encoded;
use crate::{Evaluation, Precision};

pub(super) struct Program {
    kernels: Kernels,
    instructions: Vec<Instruction>,
    policy: (PolicyHead, Place),
    value: Place,
    mate: Option<Place>,
    trunk: Option<Place>,
}

impl Program {
    /// Each step is run on `samples` as soon as it is compiled, which shows the later ones in bytes
    /// their usual inputs.
    pub(super) fn new(
        graph: Graph,
        kernels: Kernels,
        precision: Precision,
        samples: &[Encoded],
    ) -> Self {
        let graph = if precision == Precision::Int8 { with_rounding(graph) } else { graph };
        let last = graph.last_readers();
        let policy_input = graph.policy.input;
        let mut needed = graph.steps.iter().zip(&last).filter(|(_, reader)| reader.is_some());
        let only_for_policy = needed.all(|(step, _)| !step.inputs.contains(&policy_input))
            && graph.trunk != Some(policy_input);
        let last_rounding =
            graph.steps.iter().rposition(|step| matches!(step.operation, Operation::Round { .. }));
        let (mut scratch, mut roundings) = (Scratch::default(), HashMap::new());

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
            let inputs: Vec<Place> = step.inputs.iter().map(|&input| places[input]).collect();
            if let Operation::Round { floor } = step.operation {
                let means = inputs[0].means(&scratch.buffers, samples.len());
                roundings.insert(index, Rounding { floor, means });
            }
            let (activation, rounding) =
                (step.activation, step.inputs.first().and_then(|it| roundings.get(it)));
            let for_moves = index == policy_input && only_for_policy;
            let code =
                compile(step, rounding, (kernels, precision), graph.spatial_planes, for_moves);
            let instruction = Instruction { code, inputs, output, activation };
            if Some(index) < last_rounding {
                instruction.run_batch(kernels, samples, &mut scratch);
            }
            instructions.push(instruction);
        }
        Self {
            kernels,
            instructions,
            policy: (graph.policy, places[policy_input]),
            value: places[graph.value],
            mate: graph.mate.map(|mate| places[mate]),
            trunk: graph.trunk.map(|trunk| places[trunk]),
        }
    }

    /// The cells of its largest map.
    pub(super) fn largest_map(&self) -> usize {
        self.instructions.iter().map(|it| it.output.shape.cells()).max().unwrap_or(1)
    }

    /// Runs the queries a layer at a time, so that each layer's weights are fetched once. The
    /// answers are the graph's own outputs.
    pub(super) fn run(&self, queries: &[Encoded], scratch: &mut Scratch) -> Vec<Evaluation> {
        self.instructions.iter().for_each(|it| it.run_batch(self.kernels, queries, scratch));
        let buffers = &scratch.buffers;
        let (head, input) = &self.policy;
        let answer = |(index, query): (usize, &Encoded)| {
            let (map, mut logits) = (input.read(buffers, index), vec![0.0; query.labels.len()]);
            self.kernels.vectorised(
                #[inline(always)]
                || {
                    for (logit, &label) in logits.iter_mut().zip(&query.labels) {
                        *logit = head.logit(map, label);
                    }
                },
            );
            let number = |place: Place| place.read(buffers, index)[0];
            Evaluation { value: number(self.value), mate: self.mate.map(number), logits }
        };
        queries.iter().enumerate().map(answer).collect()
    }

    /// After a run: the first query's last map of the trunk, if the model says which that is.
    pub(super) fn trunk<'a>(&self, scratch: &'a Scratch) -> Option<&'a [f32]> {
        Some(self.trunk?.read(&scratch.buffers, 0))
    }
}
