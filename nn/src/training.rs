//! The encoder and the kernels as `train/` uses them. Not a stable interface.
//!
//! Maps are `[position][square][channel]`, weights `[tap][input][output]`, and channel counts
//! are multiples of 32.

use crate::kernels::{Aligned, Finish, Kernels};
use crate::planes::{BOARD_PLANES, EXTRA_PLANES, FLAGS};
use crate::{Planes, Precision, SQUARES};

/// The cells of one position's board (padded to 64 channels), flags and extra planes.
pub const INPUT_CELLS: [usize; 3] = [SQUARES * 64, FLAGS, SQUARES * EXTRA_PLANES];

/// Writes one position's inputs, with the channels last.
pub fn write_planes(planes: &Planes, board: &mut [f32], flags: &mut [f32], extra: &mut [f32]) {
    flags.fill(0.0);
    planes.flags().for_each(|flag| flags[flag] = 1.0);
    for (tensor, first, count) in [(board, 0, BOARD_PLANES), (extra, BOARD_PLANES, EXTRA_PLANES)] {
        let channels = tensor.len() / SQUARES;
        tensor.fill(0.0);
        for plane in 0..count {
            planes
                .squares(first + plane)
                .for_each(|square| tensor[square * channels + plane] = 1.0);
        }
    }
}

/// A 3×3 convolution with its bias, an optional residual and an optional ReLU.
pub fn convolve(
    weights: &[f32],
    bias: &[f32],
    input: &[f32],
    residual: Option<&[f32]>,
    relu: bool,
    output: &mut [f32],
) {
    let kernels = Kernels::fastest();
    let filter = kernels.filter(weights, 9, bias.len(), Precision::Int16);
    let (input_cells, output_cells) =
        (SQUARES * (weights.len() / 9 / bias.len()), SQUARES * bias.len());
    let floor = if relu { 0.0 } else { f32::NEG_INFINITY };
    let mut work = Aligned::default();
    for (index, (input, output)) in
        input.chunks(input_cells).zip(output.chunks_mut(output_cells)).enumerate()
    {
        let residual = residual.map(|residual| &residual[index * output_cells..][..output_cells]);
        kernels.convolve(
            &filter,
            input,
            Finish { bias, residual, floor, streaming: true },
            output,
            &mut work,
        );
    }
}

/// The gradient of that convolution's weights, from the gradient before its ReLU.
pub fn weight_gradient(outputs: usize, input: &[f32], gradient: &[f32], weights: &mut [f32]) {
    Kernels::fastest().weight_gradient(outputs, input, gradient, weights);
}
