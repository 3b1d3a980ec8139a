//! What [`Solver::solve`](crate::Solver::solve) reports.

use shogi::Move;

/// A mate with its line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Solution {
    /// Under [`Counting::Game`](crate::Counting::Game) it ends in mate; otherwise futile
    /// interpositions may remain.
    pub line: Vec<Move>,
    /// Whether both sides' moves are proved best. If not, it is the best proof found in time.
    pub shortest: bool,
}

/// How a long search is going.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Positions expanded so far.
    pub nodes: u64,
    /// How full the table is, per mille.
    pub fill: u32,
    /// The best line so far; empty until a mate is proved.
    pub line: &'a [Move],
}
