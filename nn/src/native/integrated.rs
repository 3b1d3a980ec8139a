//! Integrated gradients, with a number for each piece instead of each input.
//!
//! A piece's *own planes* are the position's planes less those of the position without it, so they
//! hold its attacks and the lines that it blocks as well as its square. The baseline is the
//! position with a share of every piece's own planes taken out.

use shogi::Position;

use super::backward::{Differentiator, Output};
use super::layers::{combine, dot};
use crate::board::Board;
use crate::{Error, Query};

impl Differentiator {
    /// Each piece's part of the rise in `output` from the baseline to the query's position.
    ///
    /// `removals` has the position without each piece, and `fade` is the share of their own planes
    /// that the baseline lacks. The gradient is taken at `points`, from 0 at the position to 1 at
    /// the baseline. With enough even points, the parts add up to the rise.
    ///
    /// # Errors
    /// The model has no such output.
    pub fn integrated_gradients(
        &self,
        query: &Query,
        output: Output,
        removals: &[Position],
        fade: f32,
        points: impl Iterator<Item = f32>,
    ) -> Result<Vec<f32>, Error> {
        let whole = self.input(&query.board);
        let mut faded_by_piece = Vec::new();
        let mut all_faded = vec![0.0; whole.len()];
        for without in removals {
            let mut faded = self.input(&Board::new(without));
            combine(&mut faded, &whole, |without, whole| fade * (whole - without));
            combine(&mut all_faded, &faded, |sum, cell| sum + cell);
            faded_by_piece.push(faded);
        }
        let inputs = points.map(|point| {
            let mut input = whole.clone();
            combine(&mut input, &all_faded, |whole, faded| whole - point * faded);
            input
        });
        let gradient = self.mean_gradient(query, output, inputs)?;
        Ok(faded_by_piece.iter().map(|faded| dot(faded, &gradient)).collect())
    }
}
