//! 1×1 convolution in bytes, which multiplies four times as fast as floats do.
//!
//! A 32-bit cell holds four inputs: those a quarter of a block apart. Without VNNI, the products
//! of its first two bytes are summed in one 16-bit number, and those of its last two in another.
//! So the inputs of a *run* of cells fall into two *halves*. Each square's inputs and each output's
//! weights are scaled so that no half is longer, as a vector, than [`MAX_INPUT_LENGTH`] or
//! [`MAX_WEIGHT_LENGTH`]. By the Cauchy–Schwarz inequality no sum can then overflow, whatever the
//! model and the position. With VNNI the same integers give the same result.

use super::buffers::{Aligned, aligned_copy, aligned_zeros};
use super::epilogue::Epilogue;
use super::sizes::BLOCK;
use super::vector::{Floats, Quads, Vector};

/// The cells of one block of channels.
const BLOCK_CELLS: usize = BLOCK / 4;
/// The cells that are summed in 16 bits. Longer runs are faster, and leave fewer levels.
const RUN_CELLS: usize = 32;
/// Rounding the 64 numbers of a half makes it at most 4 longer, and 255.5 × 127.5 fits 15 bits.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
const MAX_INPUT_LENGTH: f32 = 251.5;
const MAX_WEIGHT_LENGTH: f32 = 123.5;

/// The cells of one square once it is rounded: four inputs in each, and then their unit.
pub(crate) fn rounded_cells(inputs: usize) -> usize {
    inputs / 4 + 1
}

/// A 1×1 convolution's weights as bytes, for inputs that are never below `floor`.
pub(crate) struct ByteFilter {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// `[block of outputs][cell][BLOCK]`.
    weights: Aligned,
    /// For each output, what one unit of its weights stands for.
    units: Aligned,
    /// For each output, what it is when every rounded input is zero.
    offsets: Aligned,
}

impl ByteFilter {
    /// `plain` is `[input][output]`. The rounding of the weights is made to cancel where the
    /// inputs are at their `usual` values.
    pub(crate) fn new(plain: &[f32], outputs: usize, floor: f32, usual: &[f32]) -> Self {
        let inputs = plain.len() / outputs;
        assert!(inputs.is_multiple_of(BLOCK) && outputs.is_multiple_of(BLOCK));
        let mut units = aligned_copy(&vec![1e-25; outputs]);
        for run in plain.chunks(4 * RUN_CELLS * outputs) {
            // The squared lengths of the two halves, for each output.
            let mut squares = [vec![0.0; outputs], vec![0.0; outputs]];
            for (input, row) in run.chunks(outputs).enumerate() {
                let sums = &mut squares[input % BLOCK / (BLOCK / 2)];
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * weight);
            }
            for (output, unit) in units.iter_mut().enumerate() {
                *unit =
                    unit.max(squares[0][output].max(squares[1][output]).sqrt() / MAX_WEIGHT_LENGTH);
            }
        }
        let (mut bytes, mut offsets) = (vec![[0; 4]; plain.len() / 4], aligned_zeros(outputs));
        for (input, row) in plain.chunks(outputs).enumerate() {
            let cell = input / BLOCK * BLOCK_CELLS + input % BLOCK_CELLS;
            for (output, weight) in row.iter().enumerate() {
                let steps = (weight / units[output]).round();
                let rounded = steps * units[output];
                offsets[output] += floor * rounded + usual[input] * (weight - rounded);
                let at = (output / BLOCK * (inputs / 4) + cell) * BLOCK + output % BLOCK;
                bytes[at][input % BLOCK / BLOCK_CELLS] = steps as i8 as u8;
            }
        }
        let cells: Vec<f32> = bytes.into_iter().map(f32::from_le_bytes).collect();
        Self { inputs, outputs, weights: aligned_copy(&cells), units, offsets }
    }
}

/// Rounds one square's inputs, less `floor`, into [`rounded_cells`]. Every set that has integers
/// has AVX2, so this one copy serves them all.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn round(inputs: &[f32], floor: f32, cells: *mut f32) {
    use std::arch::x86_64::*;
    let above_floor = |block: &[f32], quarter: usize| {
        __m256::load(block.as_ptr().add(quarter * BLOCK_CELLS)).sub(__m256::splat(floor))
    };
    // The lanes hold the greatest squared length of a first half and of a second half, by turns.
    let mut longest = __m256::splat(1e-25);
    for run in inputs.chunks(4 * RUN_CELLS) {
        let mut squares = [__m256::zero(); 4];
        for block in run.chunks_exact(BLOCK) {
            for quarter in 0..4 {
                let value = above_floor(block, quarter);
                squares[quarter] = value.mul_add(value, squares[quarter]);
            }
        }
        let sums = _mm256_hadd_ps(squares[0].add(squares[1]), squares[2].add(squares[3]));
        let sums = _mm256_hadd_ps(sums, sums);
        longest = longest.max(sums.add(_mm256_permute2f128_ps::<1>(sums, sums)));
    }
    let length = _mm256_cvtss_f32(longest.max(_mm256_movehdup_ps(longest))).sqrt();
    let scale = __m256::splat(MAX_INPUT_LENGTH / length);
    for (index, block) in inputs.chunks_exact(BLOCK).enumerate() {
        // Adding 2^23 leaves the rounded integer in the lowest byte, and zeros in the next.
        let byte = |quarter| {
            _mm256_castps_si256(
                above_floor(block, quarter).mul_add(scale, __m256::splat(8_388_608.0)),
            )
        };
        let pair = |first| _mm256_or_si256(byte(first), _mm256_slli_epi32::<8>(byte(first + 1)));
        let quads = _mm256_blend_epi16::<0xaa>(pair(0), _mm256_slli_epi32::<16>(pair(2)));
        _mm256_storeu_si256(cells.add(index * BLOCK_CELLS).cast(), quads);
    }
    *cells.add(inputs.len() / 4) = length / MAX_INPUT_LENGTH;
}

/// Convolves the listed squares of a rounded map, which are a multiple of three. Each of its
/// squares takes `step` cells.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
#[inline(always)]
pub(super) unsafe fn convolve<Q: Quads>(
    filter: &ByteFilter,
    rounded: &[f32],
    step: usize,
    squares: &[u8],
    epilogue: Epilogue,
    output: &mut [f32],
) {
    let (sixes, rest) = squares.as_chunks::<6>();
    for &squares in sixes {
        tile::<Q, 6>(filter, rounded, step, squares, epilogue, output.as_mut_ptr());
    }
    for &squares in rest.as_chunks::<3>().0 {
        tile::<Q, 3>(filter, rounded, step, squares, epilogue, output.as_mut_ptr());
    }
}

/// Every output of `R` squares, two registers at a time.
#[inline(always)]
unsafe fn tile<Q: Quads, const R: usize>(
    filter: &ByteFilter,
    rounded: &[f32],
    step: usize,
    squares: [u8; R],
    epilogue: Epilogue,
    output: *mut f32,
) {
    let cells = filter.inputs / 4;
    let lanes = Q::Floats::LANES;
    let rows = squares.map(|square| rounded.as_ptr().add(usize::from(square) * step));
    let starts = squares.map(|square| usize::from(square) * filter.outputs);
    let weights = filter.weights.as_ptr();
    let units = filter.units.as_ptr();
    let offsets = filter.offsets.as_ptr();
    for channel in (0..filter.outputs).step_by(2 * lanes) {
        let weights = weights.add(channel / BLOCK * cells * BLOCK + channel % BLOCK);
        let mut totals = sum_run::<Q, R>(rows, weights, 0..cells.min(RUN_CELLS));
        for first in (RUN_CELLS..cells).step_by(RUN_CELLS) {
            let sums = sum_run::<Q, R>(rows, weights, first..cells.min(first + RUN_CELLS));
            for r in 0..R {
                totals[r] = [totals[r][0].add(sums[r][0]), totals[r][1].add(sums[r][1])];
            }
        }
        for n in 0..2 {
            let channel = channel + n * lanes;
            let unit = Q::Floats::load(units.add(channel));
            let bias = Q::Floats::load(epilogue.bias.as_ptr().add(channel));
            let offset = Q::Floats::load(offsets.add(channel)).add(bias);
            for r in 0..R {
                let scaled = totals[r][n].mul(Q::Floats::broadcast(rows[r].add(cells)));
                epilogue.store_biased(scaled.mul_add(unit, offset), starts[r] + channel, output);
            }
        }
    }
}

/// The sums of one run of `cells`.
#[inline(always)]
unsafe fn sum_run<Q: Quads, const R: usize>(
    rows: [*const f32; R],
    weights: *const f32,
    cells: std::ops::Range<usize>,
) -> [[Q::Floats; 2]; R] {
    let mut sums = [[Q::zero(); 2]; R];
    for cell in cells {
        let weights = weights.add(cell * BLOCK);
        let columns = [Q::load(weights), Q::load(weights.add(Q::Floats::LANES))];
        for r in 0..R {
            let inputs = Q::broadcast(rows[r].add(cell));
            for n in 0..2 {
                sums[r][n] = inputs.mul_add(columns[n], sums[r][n]);
            }
        }
    }
    let mut floats = [[Q::Floats::zero(); 2]; R];
    for r in 0..R {
        floats[r] = [sums[r][0].sums(), sums[r][1].sums()];
    }
    floats
}
