//! What a search has found.

use std::time::Duration;

use shogi::Move;

use crate::gate::MateStats;
use crate::score::Score;

/// One move at the root, and what follows it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The move, then the best play found. Never empty.
    pub moves: Vec<Move>,
    /// With no visits, this is the root's own value.
    pub score: Score,
    /// The playouts through the move.
    pub visits: u64,
    /// The network's prior, as the search weighs it.
    pub prior: f32,
}

impl Line {
    /// A line from another source than our search: it has no prior.
    ///
    /// # Panics
    /// If there is no move.
    pub fn new(moves: Vec<Move>, score: Score, visits: u64) -> Self {
        assert!(!moves.is_empty(), "a line has a move");
        Self { moves, score, visits, prior: 0.0 }
    }
}

/// What to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// Play the first line's move.
    Play(Move),
    /// Declare a win with the entered king.
    Declare,
    /// There is no legal move.
    Resign,
}

/// The state of a search.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// Every move considered, best first. Empty if there is none, or if declaring wins.
    pub lines: Vec<Line>,
    /// Playouts of this search, not counting the tree that it inherited.
    pub playouts: u64,
    /// Positions sent to the network.
    pub evaluations: u64,
    /// The batches that they went in.
    pub batches: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// The deepest leaf reached.
    pub deepest: usize,
    /// The memory that the tree takes.
    pub tree_bytes: usize,
    /// The same, per mille of its limit.
    pub fill: u32,
    /// The gate's counts.
    pub mate_stats: MateStats,
    /// With no line: a win if the side to move declares, and else how lost it thinks it is.
    pub(crate) score_without_move: Option<Score>,
}

impl Report {
    /// A report of one line, from another source than our search.
    pub fn of_line(line: Line) -> Self {
        Self { lines: vec![line], ..Self::default() }
    }

    /// A report with no move: a declaration if `score` is a [`Score::Win`], and else a resignation.
    pub fn without_move(score: Score) -> Self {
        Self { score_without_move: Some(score), ..Self::default() }
    }

    /// The position's worth for the side to move.
    pub fn score(&self) -> Score {
        let best = self.lines.first().map(|line| line.score);
        best.or(self.score_without_move).unwrap_or(Score::Loss(0))
    }

    /// What to do now.
    pub fn decision(&self) -> Decision {
        match self.lines.first() {
            Some(line) => Decision::Play(line.moves[0]),
            None if matches!(self.score(), Score::Win(_)) => Decision::Declare,
            None => Decision::Resign,
        }
    }
}
