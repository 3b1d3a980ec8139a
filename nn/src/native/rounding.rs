//! Choosing the 1×1 convolutions that run in bytes.

use super::graph::{Activation, Graph, Layer, Operation, Shape, Step, floor_of};
use crate::kernels::rounded_cells;

/// Smaller convolutions would save little time, and are mostly heads, which need their precision.
const LEAST_WEIGHTS: usize = 8192;

/// Puts a [`Operation::Round`] before each large 1×1 convolution whose input has a floor.
/// Convolutions of the same map share one.
pub(super) fn with_rounding(graph: Graph) -> Graph {
    let last_readers = graph.last_readers();
    let mut steps = Vec::<Step>::new();
    // By a step's old index: its new one, and that of its rounded copy.
    let mut moved = Vec::<(usize, Option<usize>)>::new();
    for (mut step, last_reader) in graph.steps.into_iter().zip(last_readers) {
        let source = step.inputs.first().copied();
        step.inputs.iter_mut().for_each(|input| *input = moved[*input].0);
        if let (Some(source), Some(_)) = (source, last_reader)
            && let Operation::Linear { layer: Layer::Convolution { taps: 1 }, .. } = step.operation
            && let (input, shape) = (step.inputs[0], steps[step.inputs[0]].shape)
            && shape.channels * step.shape.channels >= LEAST_WEIGHTS
            && let Some(floor) = floor_of(&steps, input)
        {
            step.inputs[0] = *moved[source].1.get_or_insert_with(|| {
                steps.push(Step {
                    operation: Operation::Round { floor },
                    inputs: vec![input],
                    shape: Shape { channels: rounded_cells(shape.width()), ..shape },
                    activation: Activation::None,
                });
                steps.len() - 1
            });
        }
        moved.push((steps.len(), None));
        steps.push(step);
    }
    let new = |step: usize| moved[step].0;
    let mut policy = graph.policy;
    policy.input = new(policy.input);
    let (value, mate, trunk) = (new(graph.value), graph.mate.map(new), graph.trunk.map(new));
    Graph { steps, policy, value, mate, trunk, ..graph }
}
