//! The first layer. Its inputs are sparse bits, so it adds up weights and multiplies nothing.

use super::layers::combine;
use crate::SQUARES;
use crate::kernels::{Aligned, BLOCK, Workspace, aligned_copy, aligned_zeros};
use crate::planes::Planes;

/// A square is in a corner, on an edge or inside: three cases for each of its two coordinates.
const REGIONS: usize = 9;

pub(super) struct Stem {
    width: usize,
    /// `[block of outputs][spatial plane][tap][BLOCK]`.
    spatial: Aligned,
    /// For each spatial plane, the taps whose weights are not all zero.
    taps: Vec<Vec<usize>>,
    /// `[uniform plane][region][output]`: the sum of the taps that stay on the board.
    uniform: Aligned,
}

/// For each square, the rows of weights that add up to it.
#[derive(Default)]
pub(super) struct Addends(Vec<Vec<u32>>);

/// Whether a tap stays on the board in one dimension. `region` is 0 on the first line, 2 on the
/// last and 1 between them. `offset` is 0 for the line before, 1 for the same line and 2 for the
/// next.
fn stays_on_board(region: usize, offset: usize) -> bool {
    offset == 1 || region != offset
}

/// Which of the [`REGIONS`] a square is in.
fn region(square: usize) -> usize {
    let part = |coordinate: usize| coordinate.div_ceil(7);
    part(square / 9) * 3 + part(square % 9)
}

impl Stem {
    /// `weights` is `[plane][tap][output]`.
    pub(super) fn new(weights: &[f32], spatial_planes: usize, width: usize) -> Self {
        let (spatial, uniform) = weights.split_at(spatial_planes * 9 * width);
        let used_taps = |plane: &[f32]| {
            (0..9).filter(|tap| plane[tap * width..][..width].iter().any(|&w| w != 0.0)).collect()
        };
        let block = |first| spatial.chunks(width).flat_map(move |row| &row[first..first + BLOCK]);
        let blocks: Vec<f32> = (0..width).step_by(BLOCK).flat_map(block).copied().collect();
        let mut sums = aligned_zeros(uniform.len());
        for (index, sum) in sums.chunks_mut(width).enumerate() {
            let plane = index / REGIONS;
            let region = index % REGIONS;
            for tap in (0..9).filter(|tap| {
                stays_on_board(region / 3, tap / 3) && stays_on_board(region % 3, tap % 3)
            }) {
                combine(sum, &uniform[(plane * 9 + tap) * width..], |a, b| a + b);
            }
        }
        let taps = spatial.chunks(9 * width).map(used_taps).collect();
        Self { width, spatial: aligned_copy(&blocks), taps, uniform: sums }
    }

    #[inline(always)]
    pub(super) fn run(
        &self,
        planes: &Planes,
        bias: &[f32],
        output: &mut [f32],
        work: &mut Workspace,
        Addends(addends): &mut Addends,
    ) {
        let width = self.width;
        let add = |a, b| a + b;
        let common = work.writable(REGIONS * width);
        common.chunks_exact_mut(width).for_each(|region| region.copy_from_slice(bias));
        for (&value, sums) in planes.uniform.iter().zip(self.uniform.chunks_exact(common.len())) {
            if value != 0.0 {
                combine(common, sums, |sum, weight| sum + value * weight);
            }
        }

        // The lists are laid out with a border, which takes the taps that fall off the board.
        const SIDE: usize = 11;
        let bordered = |square: usize| (square / 9 + 1) * SIDE + square % 9 + 1;
        addends.resize_with(SIDE * SIDE, Vec::new);
        addends.iter_mut().for_each(Vec::clear);
        for (plane, taps) in self.taps.iter().enumerate() {
            for square in planes.squares(plane) {
                let corner = bordered(square) + SIDE + 1;
                for &tap in taps {
                    addends[corner - tap / 3 * SIDE - tap % 3].push((plane * 9 + tap) as u32);
                }
            }
        }

        // A block at a time, so that the rows in use stay in the first-level cache.
        let rows = self.spatial.as_chunks::<BLOCK>().0;
        for (block, rows) in rows.chunks_exact(self.taps.len() * 9).enumerate() {
            for square in 0..SQUARES {
                let mut sums = [0.0; BLOCK];
                sums.copy_from_slice(&common[region(square) * width + block * BLOCK..][..BLOCK]);
                for &row in &addends[bordered(square)] {
                    combine(&mut sums, &rows[row as usize], add);
                }
                output[square * width + block * BLOCK..][..BLOCK].copy_from_slice(&sums);
            }
        }
    }
}
