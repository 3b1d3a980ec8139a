//! A position as a network sees it, whatever the kind of model.

use shogi::{Bitboard, Color, Square};

use crate::SQUARES;

/// How a kind of model numbers the squares, once the board is turned to the side to move.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// 9 × (file − 1) + (rank − 1).
    FilesFirst,
    /// 9 × (rank − 1) + (file − 1).
    RanksFirst,
}

/// Turns a square's index in one [`Layout`] into its index in the other.
#[inline(always)]
pub(crate) fn transposed(square: usize) -> usize {
    square % 9 * 9 + square / 9
}

impl Layout {
    /// The network's index of `square` when `turn` is to move.
    #[inline(always)]
    pub(crate) fn index(self, square: Square, turn: Color) -> usize {
        let index = square.to_index();
        let index = if turn == Color::Black { index } else { SQUARES - 1 - index };
        if self == Self::FilesFirst { index } else { transposed(index) }
    }
}

/// The planes of one position. They are numbered with the spatial ones first.
#[derive(Clone)]
pub(crate) struct Planes {
    /// The planes that are 0 or 1 at each square, in the board's own coordinates.
    pub spatial: Vec<Bitboard>,
    /// The planes that have one value all over the board.
    pub uniform: Vec<f32>,
    pub layout: Layout,
    pub turn: Color,
}

impl Planes {
    /// The network's indices of the squares that are set in a spatial plane.
    #[inline(always)]
    pub(crate) fn squares(&self, plane: usize) -> impl Iterator<Item = usize> {
        self.spatial[plane].iter().map(|square| self.layout.index(square, self.turn))
    }

    /// Calls `visit(plane, square, value)` for every cell that is not zero.
    #[inline]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize, usize, f32)) {
        for plane in 0..self.spatial.len() {
            self.squares(plane).for_each(|square| visit(plane, square, 1.0));
        }
        for (plane, &value) in (self.spatial.len()..).zip(&self.uniform) {
            if value != 0.0 {
                (0..SQUARES).for_each(|square| visit(plane, square, value));
            }
        }
    }
}
