//! What a search has found.

use std::time::Duration;

use shogi::Move;

use crate::node::{Node, Proof};
use crate::tree::Tree;
use crate::{MateStats, Score, WinRate};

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
    /// The network's prior.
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

/// The node's move and the best play below it.
pub(crate) fn principal_variation(mut node: &Node) -> Vec<Move> {
    let mut moves = vec![node.mv];
    loop {
        let next = match node.proof {
            Some(Proof::Win { first: Move::MOVE_WIN, .. }) => None,
            Some(Proof::Win { first, .. }) => {
                moves.push(first);
                node.children.iter().find(|child| child.mv == first && child.proof.is_some())
            }
            _ => node
                .best_child()
                .map(|index| &node.children[index])
                .inspect(|child| moves.push(child.mv))
                // Below a proof by df-pn, what was searched before it need not lead to the mate.
                .filter(|child| node.proof.is_none() || child.proof.is_some()),
        };
        match next {
            Some(child) => node = child,
            None => return moves,
        }
    }
}

impl Tree {
    /// The allowed moves, best first.
    pub(crate) fn lines(&self) -> Vec<Line> {
        let mut children: Vec<&Node> = self.candidates().map(|(_, child)| child).collect();
        children.sort_by_key(|child| std::cmp::Reverse(child.standing()));
        // Visits lag behind a change of mind, so among the well-tried moves the value decides.
        let first = children.iter().position(|child| child.proof.is_none()).unwrap_or(0);
        let most = children.get(first).map_or(0, |child| child.visits);
        let tried = children[first..]
            .iter()
            .take_while(|child| child.proof.is_none() && child.visits * 5 >= most)
            .count();
        children[first..][..tried].sort_by(|a, b| b.lower_bound().total_cmp(&a.lower_bound()));

        let line = |child: &Node| {
            let score = match child.proof {
                Some(Proof::Loss { plies }) => Score::Win(plies + 1),
                Some(Proof::Win { plies, .. }) => Score::Loss(plies + 1),
                None => Score::WinRate(WinRate::new(
                    child.mean().unwrap_or(1.0 - self.root.mean().unwrap_or(0.5)),
                )),
            };
            Line {
                moves: principal_variation(child),
                score,
                visits: child.visits,
                prior: child.prior,
            }
        };
        children.into_iter().map(line).collect()
    }
}
