//! Builds a [`Graph`] operation by operation, fusing each into the step before where it can.

use super::graph::{Activation, Graph, Layer, Operation, PolicyHead, Shape, Step, floor_of};
use crate::SQUARES;
use crate::kind::{Kind, LABELS, POLICY_CHANNELS};

/// Bounds the time and memory that merging layers takes. miniosl's network needs 100 million.
const MAX_MERGE_PRODUCTS: usize = 1 << 29;

/// A step's result.
#[derive(Clone, Copy)]
pub(super) struct Tensor {
    pub step: usize,
    /// A map that the ONNX graph sees as `[channel × square]`.
    pub flat: bool,
    /// Something else reads it too, so its step must not be changed.
    pub shared: bool,
}

/// The tensors that a graph gives out.
pub(super) struct Outputs {
    pub policy: Tensor,
    pub value: Tensor,
    pub mate: Option<Tensor>,
    /// The map that a mate head of ours reads.
    pub trunk: Option<Tensor>,
}

pub(super) struct Builder {
    pub kind: &'static Kind,
    /// The numbers in all weights and results so far. The importer counts and limits them.
    pub cells: usize,
    steps: Vec<Step>,
    /// The multiplications spent on merging layers.
    products: usize,
}

impl Builder {
    pub(super) fn new(kind: &'static Kind) -> Self {
        Self { kind, cells: 0, steps: Vec::new(), products: 0 }
    }

    pub(super) fn shape(&self, tensor: Tensor) -> Shape {
        self.steps[tensor.step].shape
    }

    pub(super) fn push(&mut self, operation: Operation, inputs: &[Tensor], shape: Shape) -> Tensor {
        let flat = shape.is_map() && inputs.first().is_some_and(|input| input.flat);
        let inputs = inputs.iter().map(|input| input.step).collect();
        self.steps.push(Step { operation, inputs, shape, activation: Activation::None });
        Tensor { step: self.steps.len() - 1, flat, shared: false }
    }

    /// The kind of layer that makes `tensor`, if its weights may still be changed.
    fn changeable_layer(&self, tensor: Tensor) -> Option<Layer> {
        let step = &self.steps[tensor.step];
        let is_changeable =
            !tensor.shared && step.activation == Activation::None && step.inputs.len() < 2;
        match step.operation {
            Operation::Linear { layer, .. } if is_changeable => Some(layer),
            _ => None,
        }
    }

    /// The weights and the bias of a changeable layer.
    fn weights_and_bias(&mut self, tensor: Tensor) -> (&mut Vec<f32>, &mut Vec<f32>) {
        match &mut self.steps[tensor.step].operation {
            Operation::Linear { weights, bias, .. } => (weights, bias),
            _ => unreachable!("it is a changeable layer"),
        }
    }

    pub(super) fn activate(&mut self, mut tensor: Tensor, activation: Activation) -> Tensor {
        if tensor.shared || self.steps[tensor.step].activation != Activation::None {
            tensor = self.push(Operation::Copy, &[tensor], self.shape(tensor));
        }
        self.steps[tensor.step].activation = activation;
        tensor
    }

    /// `tensor * scale + shift`, by channel.
    pub(super) fn affine(&mut self, mut tensor: Tensor, scale: &[f32], shift: &[f32]) -> Tensor {
        let shape = self.shape(tensor);
        if self.changeable_layer(tensor).is_none() {
            let weights = vec![1.0; shape.width()];
            let bias = vec![0.0; shape.width()];
            tensor = self.push(
                Operation::Linear { layer: Layer::Scale, weights, bias },
                &[tensor],
                shape,
            );
        }
        let (weights, bias) = self.weights_and_bias(tensor);
        for row in weights.chunks_mut(shape.width()).chain([&mut bias[..]]) {
            row.iter_mut().zip(scale).for_each(|(weight, scale)| *weight *= scale);
        }
        bias.iter_mut().zip(shift).for_each(|(bias, shift)| *bias += shift);
        tensor
    }

    /// Adds `[channel][square]` constants to a map.
    pub(super) fn offset(&mut self, tensor: Tensor, values: &[f32]) -> Tensor {
        let shape = self.shape(tensor);
        let mut cells = vec![0.0; shape.cells()];
        for (index, &value) in values.iter().enumerate() {
            cells[index % SQUARES * shape.width() + index / SQUARES] = value;
        }
        self.push(Operation::Offset(cells), &[tensor], shape)
    }

    /// A 1×1 convolution of `map + vector` is one of `map`, plus a dense layer of `vector`. That
    /// keeps the map's floor, which the arithmetic in bytes needs. `convolution` is the last step.
    pub(super) fn split_off_vector(&mut self, convolution: Tensor) -> Tensor {
        let step = &self.steps[convolution.step];
        let sum = &self.steps[step.inputs[0]];
        let shape = step.shape;
        let (Operation::Add, Activation::None, &[map, vector]) =
            (&sum.operation, sum.activation, &sum.inputs[..])
        else {
            return convolution;
        };
        let Operation::Linear { weights, .. } = &step.operation else { return convolution };
        let Step { operation, activation: Activation::None, inputs, .. } = &self.steps[vector]
        else {
            return convolution;
        };
        let Operation::Linear { layer: Layer::Dense, weights: earlier, bias } = operation else {
            return convolution;
        };
        let products = earlier.len() * shape.width();
        if floor_of(&self.steps, map).is_none()
            || shape.channels <= POLICY_CHANNELS
            || self.products + products > MAX_MERGE_PRODUCTS
        {
            return convolution;
        }
        // The vector comes from a dense layer itself, and two in a row are one.
        let convolve = |row: &[f32]| {
            let mut sums = vec![0.0; shape.width()];
            for (value, weights) in row.iter().zip(weights.chunks(shape.width())) {
                sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += value * weight);
            }
            sums
        };
        let weights = earlier.chunks(bias.len()).flat_map(convolve).collect();
        let dense = Step {
            operation: Operation::Linear { layer: Layer::Dense, weights, bias: convolve(bias) },
            inputs: inputs.clone(),
            shape: Shape::vector(shape.channels),
            activation: Activation::None,
        };
        self.products += products;
        self.steps[convolution.step].inputs = vec![map, convolution.step];
        self.steps.insert(convolution.step, dense);
        Tensor { step: convolution.step + 1, ..convolution }
    }

    /// Whether `tensor` comes from a convolution that can still add a residual.
    fn takes_residual(&self, tensor: Tensor) -> bool {
        let step = &self.steps[tensor.step];
        matches!(step.operation, Operation::Linear { layer: Layer::Convolution { .. }, .. })
            && !tensor.shared
            && step.activation == Activation::None
            && step.inputs[1..].iter().all(|&addend| self.steps[addend].shape.is_vector())
    }

    /// The sum of two tensors; the second has the first's shape or fewer squares.
    pub(super) fn add(&mut self, a: Tensor, b: Tensor) -> Tensor {
        let (earlier, later) = if a.step < b.step { (a, b) } else { (b, a) };
        match (self.changeable_layer(earlier), self.changeable_layer(later)) {
            (Some(Layer::Stem), Some(Layer::Stem)) => {
                let (weights, bias) = self.weights_and_bias(earlier);
                let addends = [std::mem::take(weights), std::mem::take(bias)];
                let (weights, bias) = self.weights_and_bias(later);
                for (sums, addends) in [weights, bias].into_iter().zip(addends) {
                    sums.iter_mut().zip(addends).for_each(|(sum, addend)| *sum += addend);
                }
                later
            }
            _ if self.takes_residual(later) && self.shape(a) == self.shape(b) => {
                self.steps[later.step].inputs.push(earlier.step);
                later
            }
            _ => self.push(Operation::Add, &[a, b], self.shape(a)),
        }
    }

    /// The last steps of the policy as a head of their own, if they are a 1×1 convolution and an
    /// optional offset.
    fn policy_head(&self, policy: Tensor) -> Option<PolicyHead> {
        let linear = |index: usize| {
            Some(&self.steps[index]).filter(|step| step.activation == Activation::None)
        };
        let mut step =
            linear(policy.step).filter(|step| step.shape == Shape::map(POLICY_CHANNELS))?;
        let width = step.shape.width();
        let mut offsets = &vec![0.0; step.shape.cells()];
        if let Operation::Offset(cells) = &step.operation {
            (offsets, step) = (cells, linear(step.inputs[0])?);
        }
        let (Operation::Linear { layer: Layer::Convolution { taps: 1 }, weights, bias }, &[input]) =
            (&step.operation, &step.inputs[..])
        else {
            return None;
        };
        let columns =
            (0..POLICY_CHANNELS).flat_map(|channel| weights.iter().skip(channel).step_by(width));
        let bias = (0..LABELS).map(|label| {
            bias[label / SQUARES] + offsets[label % SQUARES * width + label / SQUARES]
        });
        Some(PolicyHead { input, weights: columns.copied().collect(), bias: bias.collect() })
    }

    /// The finished graph, or else a description of the output that the native backend cannot run.
    pub(super) fn build(self, outputs: Outputs) -> Result<Graph, &'static str> {
        let Outputs { policy, value, mate, trunk } = outputs;
        if self.shape(value) != Shape::vector(self.kind.value.width)
            || mate.is_some_and(|mate| self.shape(mate) != Shape::vector(1))
        {
            return Err("a value or mate output of another size");
        }
        let policy = self
            .policy_head(policy)
            .ok_or("a policy head that does not end in a 1x1 convolution")?;
        Ok(Graph {
            steps: self.steps,
            policy,
            value: value.step,
            mate: mate.map(|tensor| tensor.step),
            trunk: trunk.map(|tensor| tensor.step),
            spatial_planes: self.kind.encoder.spatial_planes,
        })
    }
}
