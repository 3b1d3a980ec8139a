//! Choosing the 1×1 convolutions that run in bytes.

use super::graph::{Activation, Graph, Layer, Operation, Shape, Step, floor_of};
use crate::kernels::rounded_cells;

/// Smaller convolutions would save little time, and are mostly heads, which need their precision.
const MIN_WEIGHTS: usize = 8192;

/// Where a step of the old graph is in the new one.
struct NewIndex {
    step: usize,
    /// The step that rounds its result, once a convolution has needed one.
    rounded: Option<usize>,
}

/// Puts a [`Operation::Round`] before each large 1×1 convolution whose input has a floor.
/// Convolutions of the same map share one.
pub(super) fn with_rounding(graph: Graph) -> Graph {
    let last_readers = graph.last_readers();
    let mut steps = Vec::<Step>::new();
    let mut new_indices = Vec::<NewIndex>::new();
    for (mut step, last_reader) in graph.steps.into_iter().zip(last_readers) {
        let source = step.inputs.first().copied();
        for input in &mut step.inputs {
            *input = new_indices[*input].step;
        }
        if let Some(source) = source
            && last_reader.is_some()
            && let Operation::Linear { layer: Layer::Convolution { taps: 1 }, .. } = step.operation
            && let input = step.inputs[0]
            && let shape = steps[input].shape
            && shape.channels * step.shape.channels >= MIN_WEIGHTS
            && let Some(floor) = floor_of(&steps, input)
        {
            step.inputs[0] = *new_indices[source].rounded.get_or_insert_with(|| {
                steps.push(Step {
                    operation: Operation::Round { floor },
                    inputs: vec![input],
                    shape: Shape { channels: rounded_cells(shape.width()), ..shape },
                    activation: Activation::None,
                });
                steps.len() - 1
            });
        }
        new_indices.push(NewIndex { step: steps.len(), rounded: None });
        steps.push(step);
    }
    let new = |step: usize| new_indices[step].step;
    let mut policy = graph.policy;
    policy.input = new(policy.input);
    let value = new(graph.value);
    let mate = graph.mate.map(new);
    let trunk = graph.trunk.map(new);
    Graph { steps, policy, value, mate, trunk, ..graph }
}
