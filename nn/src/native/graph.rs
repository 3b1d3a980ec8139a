//! A network as a short list of fused steps, which is what the native backend runs.

use crate::SQUARES;
use crate::kernels::BLOCK;

/// The size of a step's result for one position, which is stored as `[square][channel]` with the
/// channels padded.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shape {
    /// 81 for a map, 9 for one row of a map, 1 for a vector.
    pub squares: usize,
    pub channels: usize,
}

impl Shape {
    pub(super) fn map(channels: usize) -> Self {
        Self { squares: SQUARES, channels }
    }

    pub(super) fn vector(channels: usize) -> Self {
        Self { squares: 1, channels }
    }

    pub(super) fn is_map(self) -> bool {
        self.squares == SQUARES
    }

    pub(super) fn is_vector(self) -> bool {
        self.squares == 1
    }

    /// The padded number of channels.
    pub(super) fn width(self) -> usize {
        self.channels.next_multiple_of(BLOCK)
    }

    pub(super) fn cells(self) -> usize {
        self.squares * self.width()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activation {
    None,
    Relu,
    Swish,
    Sigmoid,
    Tanh,
}

/// The kinds of layer that have weights, each with its order of their rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    /// Every convolution of the inputs, summed. Rows are `[plane][tap]`.
    Stem,
    /// Rows are `[tap][padded input]`. Further inputs are added to the result: at most one
    /// of its own shape, and one vector.
    Convolution { taps: usize },
    /// Rows are `[square][input]`, unpadded.
    Dense,
    /// One row: a factor for each channel.
    Scale,
}

pub(super) enum Operation {
    /// `weights` is `[row][padded output]`, so a batch norm folds into every layer alike.
    Linear { layer: Layer, weights: Vec<f32>, bias: Vec<f32> },
    /// Adds a constant to every cell.
    Offset(Vec<f32>),
    /// The second input has the first's shape, or fewer squares and is repeated.
    Add,
    /// The second input is repeated as for `Add`.
    Multiply,
    /// Each channel's mean over the board.
    Mean,
    /// Each channel's maximum over the board.
    Maximum,
    /// Joins vectors.
    Concatenate,
    /// Makes a map one row, each of whose squares has the padded channels of a whole column.
    StackColumns,
    /// A map, whose cells are never below `floor`, as bytes. Only a compiled program has these.
    Round { floor: f32 },
    /// Lets an activation apply to a result that must also stay as it is.
    Copy,
}

pub(super) struct Step {
    pub operation: Operation,
    /// The indices of the earlier steps whose results it reads.
    pub inputs: Vec<usize>,
    pub shape: Shape,
    pub activation: Activation,
}

/// A number that no cell of a step's result is below, if its activation ensures one.
pub(super) fn floor_of(steps: &[Step], index: usize) -> Option<f32> {
    let step = &steps[index];
    match (step.activation, &step.operation) {
        (Activation::Relu, _) => Some(0.0),
        (Activation::Swish, _) => Some(-0.279),
        (Activation::None, Operation::StackColumns) => floor_of(steps, step.inputs[0]),
        _ => None,
    }
}

/// A 1×1 convolution and a bias for each label, worked out only for the moves asked about.
pub(super) struct PolicyHead {
    /// The step whose map it reads.
    pub input: usize,
    /// `[policy channel][padded input]`.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

pub(super) struct Graph {
    /// The steps in the order that they run. Some may have been fused into others, and be needed by
    /// no output.
    pub steps: Vec<Step>,
    pub policy: PolicyHead,
    /// The step that gives the value.
    pub value: usize,
    /// The step that gives the chance of a mate.
    pub mate: Option<usize>,
    /// The step that a mate head of ours reads. Its result is kept for the training of that head.
    pub trunk: Option<usize>,
    /// How many of the stem's planes vary by square.
    pub spatial_planes: usize,
}

impl Graph {
    /// For each step, the last one that reads it; `None` if no output depends on it, and
    /// `usize::MAX` if it is an output.
    pub(super) fn last_readers(&self) -> Vec<Option<usize>> {
        let mut last = vec![None; self.steps.len()];
        for output in [self.policy.input, self.value].into_iter().chain(self.mate).chain(self.trunk)
        {
            last[output] = Some(usize::MAX);
        }
        for (index, step) in self.steps.iter().enumerate().rev() {
            if last[index].is_some() {
                for &input in &step.inputs {
                    last[input] = last[input].max(Some(index));
                }
            }
        }
        last
    }
}
