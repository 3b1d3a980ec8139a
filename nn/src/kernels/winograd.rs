//! 3×3 convolution by Winograd's F(3×3, 3×3), at the points 0, 1, −1, 2 and infinity.
//!
//! Nine tiles cover the board exactly, and each needs 25 products for its 81. The input becomes
//! `[point][tile][cell]`; each point is then one small matrix product; and the results are
//! transformed back, a block of output channels at a time.

use super::epilogue::Epilogue;
use super::product::{Matrix, multiply, prefetch_next};
use super::sizes::{BLOCK, POINTS, SUMMED_PAIRS, TILES};
use super::vector::{Floats, Pairs, Vector};
use crate::SQUARES;

/// The levels that an input's range is rounded to. The transform gains at most 18 times the
/// range, so its result is exact in 16 bits.
const LEVELS: f32 = 1819.0;

/// The input transform in one dimension, of five neighbouring squares.
#[inline(always)]
unsafe fn transform_window<V: Vector>(d: [V; 5]) -> [V; 5] {
    let outer = d[3].sub(d[1]);
    let inner = d[1].sub(d[2]);
    let first = d[0].sub(d[2]);
    [
        outer.add(first).add(first),
        outer.sub(d[1]).sub(d[2]),
        outer.add(inner).add(inner.add(inner)),
        outer,
        d[4].sub(d[2]).sub(outer.add(outer)),
    ]
}

/// The three overlapping windows of a line of the board, transformed.
#[inline(always)]
unsafe fn transform_line<V: Vector>(d: [V; 9]) -> [[V; 5]; 3] {
    [
        transform_window([V::zero(), d[0], d[1], d[2], d[3]]),
        transform_window([d[2], d[3], d[4], d[5], d[6]]),
        transform_window([d[5], d[6], d[7], d[8], V::zero()]),
    ]
}

/// The output transform in one dimension, from five products to three squares.
#[inline(always)]
unsafe fn transform_products<F: Floats>(m: [F; 5]) -> [F; 3] {
    let sum = m[1].add(m[2]);
    let difference = m[1].sub(m[2]);
    [
        m[0].add(sum).add(m[3]),
        m[3].mul_add(F::splat(2.0), difference),
        m[3].mul_add(F::splat(4.0), sum).add(m[4]),
    ]
}

/// One register's worth of channels of a map.
pub(super) trait Source<V>: Copy {
    unsafe fn read(self, square: usize) -> V;
}

/// Floats, read as they are.
#[derive(Clone, Copy)]
pub(super) struct Plain {
    /// The first channel to read, at the first square.
    pub start: *const f32,
    /// The channels of the whole map.
    pub channels: usize,
}

impl<F: Floats> Source<F> for Plain {
    #[inline(always)]
    unsafe fn read(self, square: usize) -> F {
        F::load(self.start.add(square * self.channels))
    }
}

/// Floats times a scale, each paired with the channel half a block further on.
#[derive(Clone, Copy)]
struct Rounded {
    floats: Plain,
    scale: f32,
}

impl<P: Pairs> Source<P> for Rounded {
    #[inline(always)]
    unsafe fn read(self, square: usize) -> P {
        let at = self.floats.start.add(square * self.floats.channels);
        let scale = P::Floats::splat(self.scale);
        P::round(P::Floats::load(at).mul(scale), P::Floats::load(at.add(BLOCK / 2)).mul(scale))
    }
}

/// Transforms one register's worth of channels into `to[point * point_step + tile * tile_step]`.
#[inline(always)]
pub(super) unsafe fn transform_input<V: Vector>(
    source: impl Source<V>,
    to: *mut f32,
    point_step: usize,
    tile_step: usize,
) {
    let mut half = [[std::mem::MaybeUninit::<V>::uninit(); 9]; 15];
    let mut line = [V::zero(); 9];
    for rank in 0..9 {
        for file in 0..9 {
            line[file] = source.read(file * 9 + rank);
        }
        let windows = transform_line(line);
        for row in 0..15 {
            half[row][rank].write(windows[row / 5][row % 5]);
        }
    }
    for row in 0..15 {
        for rank in 0..9 {
            line[rank] = half[row][rank].assume_init();
        }
        let windows = transform_line(line);
        let to = to.add(row % 5 * 5 * point_step + row / 5 * 3 * tile_step);
        for column in 0..15 {
            windows[column / 5][column % 5]
                .store(to.add(column % 5 * point_step + column / 5 * tile_step));
        }
    }
}

/// Turns `[point][tile][BLOCK]` products into the output channels from `first` on.
#[inline(always)]
unsafe fn transform_output<F: Floats>(
    products: *const f32,
    scale: f32,
    first: usize,
    epilogue: Epilogue,
    output: *mut f32,
) {
    for tile in 0..TILES {
        for lane in (0..BLOCK).step_by(F::LANES) {
            let mut half = [[F::zero(); 3]; 5];
            for row in 0..5 {
                let mut line = [F::zero(); 5];
                for column in 0..5 {
                    line[column] =
                        F::load(products.add(((row * 5 + column) * TILES + tile) * BLOCK + lane));
                }
                half[row] = transform_products(line);
            }
            let corner = tile / 3 * 27 + tile % 3 * 3;
            for rank in 0..3 {
                let line = transform_products([
                    half[0][rank],
                    half[1][rank],
                    half[2][rank],
                    half[3][rank],
                    half[4][rank],
                ]);
                for file in 0..3 {
                    epilogue.store(
                        line[file],
                        F::splat(scale),
                        corner + file * 9 + rank,
                        first + lane,
                        output,
                    );
                }
            }
        }
    }
}

/// The convolution in floats. `work` holds the transformed input and a block of products.
#[inline(always)]
pub(super) unsafe fn in_floats<F: Floats, const N: usize>(
    weights: &[f32],
    input: &[f32],
    epilogue: Epilogue,
    output: &mut [f32],
    work: &mut [f32],
) {
    let cells = input.len() / SQUARES;
    let products = work.as_mut_ptr();
    let tiles = products.add(POINTS * TILES * BLOCK);
    for cell in (0..cells).step_by(F::LANES) {
        transform_input::<F>(
            Plain { start: input.as_ptr().add(cell), channels: cells },
            tiles.add(cell),
            TILES * cells,
            cells,
        );
    }
    for block in 0..epilogue.bias.len() / BLOCK {
        for point in 0..POINTS {
            let left =
                Matrix { start: tiles.add(point * TILES * cells), row_step: cells, depth_step: 1 };
            let right = weights.as_ptr().add((block * POINTS + point) * cells * BLOCK);
            for lane in (0..BLOCK).step_by(N * F::LANES) {
                let sums = multiply(left, right.add(lane), BLOCK, cells, [[F::zero(); N]; TILES]);
                for tile in 0..TILES {
                    for n in 0..N {
                        sums[tile][n].store(
                            products.add((point * TILES + tile) * BLOCK + lane + n * F::LANES),
                        );
                    }
                }
            }
        }
        transform_output::<F>(products, 1.0, block * BLOCK, epilogue, output.as_mut_ptr());
    }
}

/// The distance from the least value to the greatest, zero included.
#[inline(always)]
unsafe fn range<F: Floats>(input: &[f32]) -> f32 {
    let mut low = [F::zero(); 2];
    let mut high = [F::zero(); 2];
    for at in (0..input.len()).step_by(2 * F::LANES) {
        for n in 0..2 {
            let value = F::load(input.as_ptr().add(at + n * F::LANES));
            low[n] = low[n].min(value);
            high[n] = high[n].max(value);
        }
    }
    let mut lows = [0.0_f32; BLOCK / 2];
    let mut highs = [0.0_f32; BLOCK / 2];
    low[0].min(low[1]).store(lows.as_mut_ptr());
    high[0].max(high[1]).store(highs.as_mut_ptr());
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lows[lane] = lows[lane].min(lows[lane + width]);
            highs[lane] = highs[lane].max(highs[lane + width]);
        }
    }
    highs[0] - lows[0]
}

/// The convolution in pairs of 16-bit integers, which doubles the rate of multiplication.
/// `scales` is `[block][point][BLOCK]`: what one unit of each integer weight stands for.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
#[inline(always)]
pub(super) unsafe fn in_pairs<P: Pairs>(
    weights: &[f32],
    scales: &[f32],
    input: &[f32],
    epilogue: Epilogue,
    output: &mut [f32],
    work: &mut [f32],
) {
    let channels = input.len() / SQUARES;
    let cells = channels / 2;
    let products = work.as_mut_ptr();
    let tiles = products.add(POINTS * TILES * BLOCK);
    let unit = range::<P::Floats>(input).max(1e-25) / LEVELS;
    for cell in (0..cells).step_by(P::LANES) {
        let channel = cell / (BLOCK / 2) * BLOCK + cell % (BLOCK / 2);
        let floats = Plain { start: input.as_ptr().add(channel), channels };
        let source = Rounded { floats, scale: 1.0 / unit };
        transform_input::<P>(source, tiles.add(cell), TILES * cells, cells);
    }
    for block in 0..epilogue.bias.len() / BLOCK {
        for point in 0..POINTS {
            let index = block * POINTS + point;
            if epilogue.prefetch {
                for cells in [input, output, epilogue.residual.unwrap_or_default()] {
                    prefetch_next(cells, index, scales.len() / BLOCK);
                }
            }
            for lane in (0..BLOCK).step_by(2 * P::LANES) {
                let left = tiles.add(point * TILES * cells);
                let right = weights.as_ptr().add(index * cells * BLOCK + lane);
                let scales = scales.as_ptr().add(index * BLOCK + lane);
                let to = products.add(point * TILES * BLOCK + lane);
                if P::LANES == 16 {
                    multiply_tiles::<P, TILES>(left, right, cells, scales, to);
                } else {
                    // AVX2 has too few registers for the sums of all nine.
                    multiply_tiles::<P, 5>(left, right, cells, scales, to);
                    multiply_tiles::<P, 4>(
                        left.add(5 * cells),
                        right,
                        cells,
                        scales,
                        to.add(5 * BLOCK),
                    );
                }
            }
        }
        transform_output::<P::Floats>(products, unit, block * BLOCK, epilogue, output.as_mut_ptr());
    }
}

/// Two registers of outputs, for `R` tiles of `cells` pairs each.
#[inline(always)]
unsafe fn multiply_tiles<P: Pairs, const R: usize>(
    left: *const f32,
    right: *const f32,
    cells: usize,
    scales: *const f32,
    to: *mut f32,
) {
    for first in (0..cells).step_by(SUMMED_PAIRS) {
        let left = Matrix { start: left.add(first), row_step: cells, depth_step: 1 };
        let depth = SUMMED_PAIRS.min(cells - first);
        let sums = multiply(left, right.add(first * BLOCK), BLOCK, depth, [[P::zero(); 2]; R]);
        if first == 0 {
            store_sums::<P, R, false>(sums, scales, to);
        } else {
            store_sums::<P, R, true>(sums, scales, to);
        }
    }
}

/// Scales the integer sums to floats and stores them. With `ADD`, they are added to what is there.
#[inline(always)]
unsafe fn store_sums<P: Pairs, const R: usize, const ADD: bool>(
    sums: [[P; 2]; R],
    scales: *const f32,
    to: *mut f32,
) {
    for n in 0..2 {
        let scale = P::Floats::load(scales.add(n * P::LANES));
        for tile in 0..R {
            let to = to.add(tile * BLOCK + n * P::LANES);
            let sum = sums[tile][n].sums();
            if ADD { sum.mul_add(scale, P::Floats::load(to)) } else { sum.mul(scale) }.store(to);
        }
    }
}
