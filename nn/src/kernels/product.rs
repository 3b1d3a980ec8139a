//! The matrix product that the convolutions share, and the 1×1 convolution in floats.
//!
//! A map is `[square][channel]`. Weights are `[block of outputs][...][input][BLOCK]`.

use super::epilogue::Epilogue;
use super::sizes::BLOCK;
use super::vector::{Floats, Vector};

/// The left matrix of a product, which is read one cell at a time.
#[derive(Clone, Copy)]
pub(super) struct Matrix {
    pub start: *const f32,
    pub row_step: usize,
    pub depth_step: usize,
}

/// Adds `left` (`R` rows by `depth`) times `right` (`depth` by `N` registers) to `sums`.
#[inline(always)]
pub(super) unsafe fn multiply<V: Vector, const R: usize, const N: usize>(
    left: Matrix,
    right: *const f32,
    right_step: usize,
    depth: usize,
    mut sums: [[V; N]; R],
) -> [[V; N]; R] {
    for k in 0..depth {
        let mut columns = [V::zero(); N];
        for n in 0..N {
            columns[n] = V::load(right.add(k * right_step + n * V::LANES));
        }
        for r in 0..R {
            let cell = V::broadcast(left.start.add(r * left.row_step + k * left.depth_step));
            for n in 0..N {
                sums[r][n] = cell.mul_add(columns[n], sums[r][n]);
            }
        }
    }
    sums
}

/// Starts fetching part `part` of `parts` of the memory that follows `cells` and is as long.
/// In a batch too large for the caches, that is the next position's.
#[inline(always)]
pub(super) unsafe fn prefetch_next(cells: &[f32], part: usize, parts: usize) {
    let lines = (cells.len() / 16).div_ceil(parts);
    for line in part * lines..(part + 1) * lines {
        let _address = cells.as_ptr().wrapping_add(cells.len() + line * 16);
        #[cfg(target_arch = "x86_64")]
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}

/// A 1×1 convolution.
#[inline(always)]
pub(super) unsafe fn pointwise<F: Floats, const N: usize>(
    weights: &[f32],
    input: &[f32],
    epilogue: Epilogue,
    output: &mut [f32],
) {
    let files = output.len() / epilogue.bias.len() / 9;
    let inputs = input.len() / files / 9;
    for channel in (0..epilogue.bias.len()).step_by(N * F::LANES) {
        let right = weights.as_ptr().add(channel / BLOCK * inputs * BLOCK + channel % BLOCK);
        for file in 0..files {
            let left = Matrix {
                start: input.as_ptr().add(file * 9 * inputs),
                row_step: inputs,
                depth_step: 1,
            };
            let sums = multiply(left, right, BLOCK, inputs, [[F::zero(); N]; 9]);
            for rank in 0..9 {
                for n in 0..N {
                    let channel = channel + n * F::LANES;
                    epilogue.store(
                        sums[rank][n],
                        F::splat(1.0),
                        file * 9 + rank,
                        channel,
                        output.as_mut_ptr(),
                    );
                }
            }
        }
    }
}
