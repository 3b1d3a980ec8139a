//! The layers other than convolutions, as plain loops that the compiler vectorises.

use std::sync::atomic::{Ordering, compiler_fence};

use super::graph::{Activation, Operation, PolicyHead, Shape};
use crate::SQUARES;
use crate::kernels::{BLOCK, Kernels, Logistic};
use crate::planes::transposed;

/// `target = f(target, source)`, a block at a time so that the loop has no remainder.
#[inline(always)]
pub(super) fn combine(target: &mut [f32], source: &[f32], f: impl Fn(f32, f32) -> f32) {
    for (target, source) in
        target.as_chunks_mut::<BLOCK>().0.iter_mut().zip(source.as_chunks::<BLOCK>().0)
    {
        let mut block = *target;
        let source = *source;
        block.iter_mut().zip(source).for_each(|(a, b)| *a = f(*a, b));
        *target = block;
        // This emits nothing. Without it the compiler vectorises across blocks for AVX-512, with
        // gathers and scatters that take as long as all the convolutions.
        compiler_fence(Ordering::SeqCst);
    }
}

/// The dot product of two slices of whole blocks.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    const LANES: usize = 8;
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += a * b);
    }
    sums.iter().sum()
}

/// A fully connected layer. It skips zero inputs, which after a ReLU are most. `used` is
/// working memory, for the row of weights and the value of each other input.
#[inline(always)]
pub(super) fn dense(
    weights: &[f32],
    shape: Shape,
    input: &[f32],
    output: &mut [f32],
    used: &mut Vec<(usize, f32)>,
) {
    let width = output.len();
    used.resize(used.len().max(shape.squares * shape.channels + 1), (0, 0.0));
    let mut count = 0;
    for (square, cells) in input.chunks_exact(shape.width()).enumerate() {
        for (channel, &value) in cells[..shape.channels].iter().enumerate() {
            used[count] = ((square * shape.channels + channel) * width, value);
            count += usize::from(value != 0.0);
        }
    }
    for &(row, value) in &used[..count] {
        combine(output, &weights[row..][..width], |sum, weight| sum + value * weight);
    }
}

/// Combines `source`, which is repeated if it has fewer squares, into `target`.
#[inline(always)]
fn broadcast(target: &mut [f32], source: &[f32], f: impl Fn(f32, f32) -> f32) {
    for part in target.chunks_exact_mut(source.len()) {
        combine(part, source, &f);
    }
}

impl Operation {
    /// Runs anything but a stem, a convolution or a dense layer. `shape(n)` is the shape of input
    /// `n`.
    #[inline(always)]
    pub(super) fn run_simple(
        &self,
        first: &[f32],
        second: &[f32],
        shape: impl Fn(usize) -> Shape,
        output: &mut [f32],
    ) {
        let add = |a, b| a + b;
        let multiply = |a, b| a * b;
        let width = output.len();
        let copied = width.min(first.len());
        output[..copied].copy_from_slice(&first[..copied]);
        match self {
            Operation::Linear { weights, bias, .. } => {
                broadcast(output, weights, multiply);
                broadcast(output, bias, add);
            }
            Operation::Offset(cells) => combine(output, cells, add),
            Operation::Add => broadcast(output, second, add),
            Operation::Multiply => broadcast(output, second, multiply),
            Operation::Mean => {
                for square in first[width..].chunks_exact(width) {
                    combine(output, square, add);
                }
                output.iter_mut().for_each(|sum| *sum /= (first.len() / width) as f32);
            }
            Operation::Maximum => {
                for square in first[width..].chunks_exact(width) {
                    combine(output, square, f32::max);
                }
            }
            Operation::Concatenate => {
                let [head, tail] = [0, 1].map(|n| shape(n).channels);
                output[head..][..tail].copy_from_slice(&second[..tail]);
                output[head + tail..].fill(0.0);
            }
            Operation::StackColumns => {
                let channels = shape(0).width();
                for (square, cells) in first.chunks_exact(channels).enumerate() {
                    output[transposed(square) * channels..][..channels].copy_from_slice(cells);
                }
            }
            Operation::Round { .. } => unreachable!("the kernels round"),
            Operation::Copy => {}
        }
    }
}

impl PolicyHead {
    #[inline(always)]
    pub(super) fn logit(&self, map: &[f32], label: usize) -> f32 {
        let width = map.len() / SQUARES;
        let channel = label / SQUARES;
        let square = label % SQUARES;
        dot(&map[square * width..][..width], &self.weights[channel * width..][..width])
            + self.bias[label]
    }
}

impl Activation {
    #[inline(always)]
    pub(super) fn apply(self, kernels: Kernels, cells: &mut [f32]) {
        match self {
            Self::None => {}
            Self::Relu => cells.iter_mut().for_each(|x| *x = x.max(0.0)),
            Self::Swish => kernels.activate(Logistic::Swish, cells),
            Self::Sigmoid => kernels.activate(Logistic::Sigmoid, cells),
            Self::Tanh => kernels.activate(Logistic::Tanh, cells),
        }
    }
}
