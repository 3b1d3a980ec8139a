//! Weights rearranged for the kernels. Plain weights are `[file tap][rank tap][input][output]`.

use super::buffers::{Aligned, aligned_zeros};
use super::sizes::{BLOCK, POINTS, SUMMED_PAIRS};

/// The weight transform of F(3, 3).
const WEIGHT_TRANSFORM: [[f32; 3]; 5] = [
    [0.5, 0.0, 0.0],
    [-0.5, -0.5, -0.5],
    [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
    [1.0 / 6.0, 1.0 / 3.0, 2.0 / 3.0],
    [0.0, 0.0, 1.0],
];

/// The most that the magnitudes of the weights in one 32-bit sum may add up to. No input exceeds
/// 2^15, so no sum can overflow; the rest of 2^16 is room for rounding.
const MAX_WEIGHT_SUM: f32 = 65_400.0;

/// The share of a plain weight at `tap` in the transformed weight at `point`.
#[inline(always)]
fn factor(point: usize, tap: usize) -> f32 {
    WEIGHT_TRANSFORM[point / 5][tap / 3] * WEIGHT_TRANSFORM[point % 5][tap % 3]
}

/// A convolution's weights, ready to run. Both channel counts are multiples of [`BLOCK`].
pub(crate) struct Filter {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    pub(super) form: Form,
    pub(super) weights: Aligned,
}

pub(super) enum Form {
    /// A 1×1 convolution in floats.
    Pointwise,
    /// A 3×3 convolution, transformed, in floats.
    Floats,
    /// A 3×3 convolution, transformed, in pairs of 16-bit integers.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    Pairs { scales: Aligned },
}

impl Filter {
    pub(crate) fn inputs(&self) -> usize {
        self.inputs
    }

    pub(super) fn pointwise(plain: &[f32], outputs: usize) -> Self {
        let inputs = plain.len() / outputs;
        let mut weights = aligned_zeros(plain.len());
        for (index, row) in weights.chunks_exact_mut(BLOCK).enumerate() {
            row.copy_from_slice(
                &plain[index % inputs * outputs + index / inputs * BLOCK..][..BLOCK],
            );
        }
        Self { inputs, outputs, form: Form::Pointwise, weights }
    }

    #[inline(always)]
    pub(super) fn winograd(plain: &[f32], outputs: usize) -> Self {
        let inputs = plain.len() / outputs / 9;
        let mut weights = aligned_zeros(POINTS * inputs * outputs);
        for (index, rows) in weights.chunks_exact_mut(inputs * BLOCK).enumerate() {
            let block = index / POINTS;
            let point = index % POINTS;
            for tap in (0..9).filter(|&tap| factor(point, tap) != 0.0) {
                let factor = factor(point, tap);
                for (input, row) in rows.chunks_exact_mut(BLOCK).enumerate() {
                    let taps = &plain[(tap * inputs + input) * outputs + block * BLOCK..][..BLOCK];
                    row.iter_mut().zip(taps).for_each(|(sum, weight)| *sum += factor * weight);
                }
            }
        }
        Self { inputs, outputs, form: Form::Floats, weights }
    }

    /// Rounds Winograd weights to pairs of integers, with a scale for each point and output.
    #[inline(always)]
    pub(super) fn into_pairs(self) -> Self {
        let mut scales = aligned_zeros(POINTS * self.outputs);
        let mut weights = aligned_zeros(self.weights.len() / 2);
        let points = self.weights.chunks_exact(self.inputs * BLOCK);
        let targets =
            weights.chunks_exact_mut(self.inputs / 2 * BLOCK).zip(scales.chunks_exact_mut(BLOCK));
        for (rows, (pairs, scales)) in points.zip(targets) {
            let units = units(rows);
            scales.copy_from_slice(&units);
            let inverse = units.map(f32::recip);
            // Adding 1.5 × 2^23 leaves the rounded integer in the low bits.
            let round =
                |weight: f32, lane: usize| (weight * inverse[lane] + 12_582_912.0).to_bits();
            for (cell, pair) in pairs.chunks_exact_mut(BLOCK).enumerate() {
                let input = cell / (BLOCK / 2) * BLOCK + cell % (BLOCK / 2);
                let low = &rows[input * BLOCK..][..BLOCK];
                let high = &rows[(input + BLOCK / 2) * BLOCK..][..BLOCK];
                for lane in 0..BLOCK {
                    pair[lane] = f32::from_bits(
                        round(low[lane], lane) & 0xffff | round(high[lane], lane) << 16,
                    );
                }
            }
        }
        Self { form: Form::Pairs { scales }, weights, ..self }
    }
}

/// For each output, the finest unit at which its weights fit 16 bits and their sums 32.
#[inline(always)]
fn units(rows: &[f32]) -> [f32; BLOCK] {
    let mut units = [1e-25_f32; BLOCK];
    for summed in rows.chunks(2 * SUMMED_PAIRS * BLOCK) {
        let mut total = [0.0; BLOCK];
        for row in summed.chunks_exact(BLOCK) {
            for lane in 0..BLOCK {
                total[lane] += row[lane].abs();
                units[lane] = units[lane].max(row[lane].abs() * (1.0 / 32_000.0));
            }
        }
        units
            .iter_mut()
            .zip(total)
            .for_each(|(unit, total)| *unit = unit.max(total / MAX_WEIGHT_SUM));
    }
    units
}

/// Turns a gradient of transformed weights, `[point][input][output]`, into that of plain ones.
#[inline(always)]
pub(super) fn plain_gradient(transformed: &[f32], plain: &mut [f32]) {
    let size = plain.len() / 9;
    for (tap, sums) in plain.chunks_exact_mut(size).enumerate() {
        sums.fill(0.0);
        for (point, values) in transformed.chunks_exact(size).enumerate() {
            let factor = factor(point, tap);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
        }
    }
}
