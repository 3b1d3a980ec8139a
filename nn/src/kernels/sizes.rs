//! The sizes that the kernels and the layout of their weights agree on.

/// Channel counts are padded to a multiple of this.
pub(crate) const BLOCK: usize = 32;
/// The numbers that Winograd's transform makes of one tile: 5 × 5.
pub(super) const POINTS: usize = 25;
/// The tiles of 3 × 3 squares that cover the board.
pub(super) const TILES: usize = 9;
/// How many pairs of integer products one 32-bit sum takes.
pub(super) const SUMMED_PAIRS: usize = 32;
