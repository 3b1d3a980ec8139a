//! The matrix product at the heart of every kernel, and the layers that are little more than it.
//!
//! A map is `[square][channel]`. Weights are `[block of outputs][...][input][BLOCK]`.

use super::vector::{Floats, Vector};
use super::{BLOCK, Finish};

/// A matrix that is read cell by cell.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub start: *const f32,
    pub row_step: usize,
    pub depth_step: usize,
}

/// Adds `left` (`R` rows by `depth`) times `right` (`depth` by `N` registers) to `sums`.
#[inline(always)]
pub(super) unsafe fn multiply<V: Vector, const R: usize, const N: usize>(
    left: Cells,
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

impl Finish<'_> {
    /// Scales a result, adds the bias and the residual, applies the floor, and stores it.
    #[inline(always)]
    pub(super) unsafe fn store<F: Floats>(
        &self,
        value: F,
        scale: F,
        square: usize,
        channel: usize,
        output: *mut f32,
    ) {
        let value = value.mul_add(scale, F::load(self.bias.as_ptr().add(channel)));
        self.store_biased(value, square * self.bias.len() + channel, output);
    }

    /// The same for a result that has its bias, and goes to the cell `at`.
    #[inline(always)]
    pub(super) unsafe fn store_biased<F: Floats>(&self, mut value: F, at: usize, output: *mut f32) {
        if let Some(residual) = self.residual {
            value = value.add(F::load(residual.as_ptr().add(at)));
        }
        value.max(F::splat(self.floor)).store(output.add(at));
    }
}

/// A 1×1 convolution.
#[inline(always)]
pub(super) unsafe fn pointwise<F: Floats, const N: usize>(
    weights: &[f32],
    input: &[f32],
    finish: Finish,
    output: &mut [f32],
) {
    let files = output.len() / finish.bias.len() / 9;
    let inputs = input.len() / files / 9;
    for channel in (0..finish.bias.len()).step_by(N * F::LANES) {
        let right = weights.as_ptr().add(channel / BLOCK * inputs * BLOCK + channel % BLOCK);
        for file in 0..files {
            let left = Cells {
                start: input.as_ptr().add(file * 9 * inputs),
                row_step: inputs,
                depth_step: 1,
            };
            let sums = multiply(left, right, BLOCK, inputs, [[F::zero(); N]; 9]);
            for rank in 0..9 {
                for n in 0..N {
                    let channel = channel + n * F::LANES;
                    finish.store(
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
