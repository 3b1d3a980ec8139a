//! The gradient of a 3×3 convolution's weights, summed in the Winograd domain.

use super::product::{Matrix, multiply, prefetch_next};
use super::sizes::{POINTS, TILES};
use super::vector::Floats;
use super::winograd::{Plain, Source, transform_input};
use crate::SQUARES;

/// Input channels in one product.
const ROWS: usize = 8;

/// The transpose of the output transform.
#[inline(always)]
unsafe fn transposed_output_transform<F: Floats>(y: [F; 3]) -> [F; 5] {
    let even = y[0].add(y[2]);
    let at_two = y[2].mul_add(F::splat(4.0), y[1].mul_add(F::splat(2.0), y[0]));
    [y[0], even.add(y[1]), even.sub(y[1]), at_two, y[2]]
}

#[inline(always)]
unsafe fn transform_gradient<F: Floats>(
    source: Plain,
    to: *mut f32,
    point_step: usize,
    tile_step: usize,
) {
    for tile in 0..TILES {
        let corner = tile / 3 * 27 + tile % 3 * 3;
        let mut half = [[F::zero(); 5]; 3];
        for rank in 0..3 {
            let square = corner + rank;
            half[rank] = transposed_output_transform([
                source.read(square),
                source.read(square + 9),
                source.read(square + 18),
            ]);
        }
        for row in 0..5 {
            let line = transposed_output_transform([half[0][row], half[1][row], half[2][row]]);
            for column in 0..5 {
                line[column].store(to.add((row * 5 + column) * point_step + tile * tile_step));
            }
        }
    }
}

/// Adds a few positions to `sums`, which is `[point][input][output]`. `work` holds the
/// transforms of both `input` and `gradient`.
#[inline(always)]
pub(super) unsafe fn accumulate<F: Floats, const N: usize>(
    positions: usize,
    input: &[f32],
    gradient: &[f32],
    sums: &mut [f32],
    work: &mut [f32],
) {
    let inputs = input.len() / positions / SQUARES;
    let outputs = gradient.len() / positions / SQUARES;
    let depth = positions * TILES;
    let left = work.as_mut_ptr();
    let right = left.add(POINTS * depth * inputs);
    for position in 0..positions {
        for channel in (0..inputs).step_by(F::LANES) {
            let source = Plain {
                start: input.as_ptr().add(position * SQUARES * inputs + channel),
                channels: inputs,
            };
            transform_input::<F>(
                source,
                left.add(position * TILES * inputs + channel),
                depth * inputs,
                inputs,
            );
        }
        for channel in (0..outputs).step_by(F::LANES) {
            let source = Plain {
                start: gradient.as_ptr().add(position * SQUARES * outputs + channel),
                channels: outputs,
            };
            let to = right.add(position * TILES * outputs + channel);
            transform_gradient::<F>(source, to, depth * outputs, outputs);
        }
    }
    for point in 0..POINTS {
        for row in (0..inputs).step_by(ROWS) {
            for cells in [input, gradient] {
                prefetch_next(cells, (point * inputs + row) / ROWS, POINTS * inputs / ROWS);
            }
            let cells = Matrix {
                start: left.add(point * depth * inputs + row),
                row_step: 1,
                depth_step: inputs,
            };
            for column in (0..outputs).step_by(N * F::LANES) {
                let right = right.add(point * depth * outputs + column);
                let block = multiply(cells, right, outputs, depth, [[F::zero(); N]; ROWS]);
                let to = sums.as_mut_ptr().add((point * inputs + row) * outputs + column);
                for r in 0..ROWS {
                    for n in 0..N {
                        let to = to.add(r * outputs + n * F::LANES);
                        block[r][n].add(F::load(to)).store(to);
                    }
                }
            }
        }
    }
}
