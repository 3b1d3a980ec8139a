//! The light layers, as plain loops that the compiler vectorises.

use super::graph::{Activation, Operation, PolicyHead, Shape};
use crate::kernels::{Aligned, BLOCK};
use crate::planes::SPATIAL_PLANES;
use crate::{Planes, SQUARES};

/// The side of the board with a border.
const BORDERED: usize = 11;

/// `target = f(target, source)`, a block at a time so that the loop has no remainder.
#[inline(always)]
pub(super) fn combine(target: &mut [f32], source: &[f32], f: impl Fn(f32, f32) -> f32) {
    for (target, source) in
        target.as_chunks_mut::<BLOCK>().0.iter_mut().zip(source.as_chunks::<BLOCK>().0)
    {
        let (mut block, source) = (*target, *source);
        block.iter_mut().zip(source).for_each(|(a, b)| *a = f(*a, b));
        *target = block;
    }
}

/// The first layer. Its inputs are sparse bits, so it adds a patch of weights for each one.
pub(super) struct Stem {
    /// `[plane][tap][output]` with the taps reversed: the patch as it lands around the bit.
    patches: Aligned,
    /// How many rows of each plane's patch are not zero: 3, 1 for the centre alone, or 0.
    extents: [u8; SPATIAL_PLANES],
    flags: Aligned,
}

impl Stem {
    pub(super) fn new(weights: &[f32], width: usize) -> Self {
        let (spatial, flags) = weights.split_at(SPATIAL_PLANES * 9 * width);
        let planes = || spatial.chunks(9 * width).map(|plane| plane.chunks(width));
        let patches: Vec<f32> = planes().flat_map(Iterator::rev).flatten().copied().collect();
        let mut extents = [0; SPATIAL_PLANES];
        for (extent, taps) in extents.iter_mut().zip(planes()) {
            let used = taps.enumerate().filter(|(_, row)| row.iter().any(|&weight| weight != 0.0));
            *extent = used.map(|(tap, _)| if tap == 4 { 1 } else { 3 }).max().unwrap_or(0);
        }
        Self { patches: Aligned::copy_of(&patches), extents, flags: Aligned::copy_of(flags) }
    }

    #[inline(always)]
    pub(super) fn run(
        &self,
        planes: &Planes,
        bias: &[f32],
        output: &mut [f32],
        work: &mut Aligned,
    ) {
        let (width, add) = (bias.len(), |a, b| a + b);
        let (common, board) = work.scratch((1 + BORDERED * BORDERED) * width).split_at_mut(width);
        common.copy_from_slice(bias);
        for flag in planes.flags() {
            combine(common, &self.flags[flag * width..], add);
        }
        board.fill(0.0);
        for (plane, patch) in self.patches.chunks_exact(9 * width).enumerate() {
            let corner = |square: usize| (square / 9 * BORDERED + square % 9) * width;
            if self.extents[plane] == 3 {
                for square in planes.squares(plane) {
                    for row in 0..3 {
                        let target =
                            &mut board[corner(square) + row * BORDERED * width..][..3 * width];
                        combine(target, &patch[row * 3 * width..][..3 * width], add);
                    }
                }
            } else if self.extents[plane] == 1 {
                for square in planes.squares(plane) {
                    let target = &mut board[corner(square) + (BORDERED + 1) * width..][..width];
                    combine(target, &patch[4 * width..][..width], add);
                }
            }
        }
        for (square, cells) in output.chunks_exact_mut(width).enumerate() {
            let sums = &board[((square / 9 + 1) * BORDERED + square % 9 + 1) * width..][..width];
            cells
                .iter_mut()
                .zip(sums)
                .zip(&*common)
                .for_each(|((cell, sum), common)| *cell = sum + common);
        }
    }
}

/// A fully connected layer. It skips zero inputs, which after a ReLU are most.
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
    for (block, target) in output.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let mut sums = *target;
        for &(row, value) in &used[..count] {
            combine(&mut sums, &weights[row + block * BLOCK..][..BLOCK], |sum, weight| {
                sum + value * weight
            });
        }
        *target = sums;
    }
}

/// Combines `source`, a whole map or one square's vector, into every square of `target`.
#[inline(always)]
fn broadcast(target: &mut [f32], source: &[f32], f: impl Fn(f32, f32) -> f32) {
    for part in target.chunks_exact_mut(source.len()) {
        combine(part, source, &f);
    }
}

impl Operation {
    /// Runs anything but a stem, a convolution or a dense layer. `shape` gives each input's.
    #[inline(always)]
    pub(super) fn run_light(
        &self,
        [first, second]: [&[f32]; 2],
        shape: impl Fn(usize) -> Shape,
        output: &mut [f32],
    ) {
        let (add, multiply, width) = (|a, b| a + b, |a, b| a * b, output.len());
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
                    combine(output, square, |a, b| if a > b { a } else { b });
                }
            }
            Operation::Concatenate => {
                let [head, tail] = [0, 1].map(|n| shape(n).channels);
                output[head..][..tail].copy_from_slice(&second[..tail]);
                output[head + tail..].fill(0.0);
            }
            Operation::Copy => {}
        }
    }
}

impl PolicyHead {
    #[inline(always)]
    pub(super) fn logit(&self, map: &[f32], label: usize) -> f32 {
        const LANES: usize = 8;
        let width = map.len() / SQUARES;
        let cells = map[label % SQUARES * width..][..width].as_chunks::<LANES>().0;
        let weights = self.weights[label / SQUARES * width..][..width].as_chunks::<LANES>().0;
        let mut sums = [0.0; LANES];
        for (cells, weights) in cells.iter().zip(weights) {
            sums.iter_mut()
                .zip(cells)
                .zip(weights)
                .for_each(|((sum, cell), weight)| *sum += cell * weight);
        }
        sums.iter().sum::<f32>() + self.bias[label]
    }
}

/// The logistic function to about one part in a million, without a call that would stop
/// vectorisation: `2^x` is split into an exponent and a polynomial.
#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let power = (-x * std::f32::consts::LOG2_E).clamp(-100.0, 100.0);
    let shifted = power + ROUNDER;
    let rest = (power - (shifted - ROUNDER)) * std::f32::consts::LN_2;
    let series = [120.0, 24.0, 6.0, 2.0, 1.0, 1.0]
        .iter()
        .fold(1.0 / 720.0, |sum, term| sum * rest + 1.0 / term);
    1.0 / (1.0 + series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23))
}

impl Activation {
    #[inline(always)]
    pub(super) fn apply(self, cells: &mut [f32]) {
        match self {
            Self::None => {}
            Self::Relu => cells.iter_mut().for_each(|x| *x = if *x < 0.0 { 0.0 } else { *x }),
            Self::Swish => cells.iter_mut().for_each(|x| *x *= sigmoid(*x)),
            Self::Sigmoid => cells.iter_mut().for_each(|x| *x = sigmoid(*x)),
        }
    }
}

#[test]
fn the_sigmoid_matches_the_library() {
    for x in (-2000..2000).map(|step| step as f32 / 10.0) {
        assert!((sigmoid(x) - 1.0 / (1.0 + (-x).exp())).abs() < 1e-6, "{x}");
    }
}
