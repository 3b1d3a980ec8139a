//! A network as a short list of fused steps, which is what the native backend runs.

use crate::SQUARES;
use crate::kernels::BLOCK;
use crate::planes::{FLAGS, SPATIAL_PLANES};

/// The rows of a stem's weights: nine taps for each spatial plane, then one row for each flag.
pub(super) const STEM_ROWS: usize = SPATIAL_PLANES * 9 + FLAGS;

/// A value for one position, stored as `[square][channel]` with the channels padded.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shape {
    /// 81 for a map, 1 for a vector.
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
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    /// Every convolution of the input planes, summed.
    Stem,
    /// Rows are `[tap][padded input]`. A second input is a residual.
    Convolution { taps: usize },
    /// Rows are `[square][input]`, unpadded.
    Dense,
    /// One row: a factor for each channel.
    Scale,
}

pub(super) enum Operation {
    /// `weights` is `[row][padded output]`, so a batch norm folds into every layer alike.
    Linear {
        layer: Layer,
        weights: Vec<f32>,
        bias: Vec<f32>,
    },
    /// Adds a constant to every cell.
    Offset(Vec<f32>),
    /// The second input has the first's shape, or is a vector that applies to every square.
    Add,
    Multiply,
    Mean,
    Maximum,
    /// Joins vectors.
    Concatenate,
    Copy,
}

pub(super) struct Step {
    pub operation: Operation,
    /// Earlier steps.
    pub inputs: Vec<usize>,
    pub shape: Shape,
    pub activation: Activation,
}

/// A 1×1 convolution and a bias for each label, worked out only for the moves asked about.
pub(super) struct PolicyHead {
    pub input: usize,
    /// `[policy channel][padded input]`.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

pub(super) struct Graph {
    /// In order. Some may have been fused into others, and be needed by no output.
    pub steps: Vec<Step>,
    pub policy: PolicyHead,
    pub value: usize,
    pub mate: Option<usize>,
}

impl Graph {
    /// For each step, the last one that reads it; `None` if no output depends on it.
    pub(super) fn last_readers(&self) -> Vec<Option<usize>> {
        let mut last = vec![None; self.steps.len()];
        for output in [self.policy.input, self.value].into_iter().chain(self.mate) {
            last[output] = Some(usize::MAX);
        }
        for (index, step) in self.steps.iter().enumerate().rev() {
            for &input in
                step.inputs.iter().take(if last[index].is_some() { usize::MAX } else { 0 })
            {
                last[input] = last[input].max(Some(index));
            }
        }
        last
    }
}
