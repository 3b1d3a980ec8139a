//! What a search makes of a position.

use engine::{Line, Report, Score, WinRate};
use shogi::{Move, Position, Repetition};

/// What a search makes of a position.
#[derive(Debug, Clone)]
pub struct Assessment {
    /// For the side to move.
    pub score: Score,
    /// Best first. Empty if the game is over, or is won by declaring.
    pub lines: Vec<Line>,
}

impl Assessment {
    /// With no search, nothing is known.
    pub(crate) fn unsearched() -> Self {
        Self { score: Score::WinRate(WinRate::EVEN), lines: Vec::new() }
    }

    /// The result, if the game is over in `position`.
    pub(super) fn of_finished_game(position: &Position) -> Option<Self> {
        let score = match position.fourfold_repetition() {
            Some(Repetition::Draw) => Score::WinRate(WinRate::EVEN),
            Some(Repetition::Win) => Score::WinRate(WinRate::WON),
            Some(Repetition::Loss) => Score::WinRate(WinRate::LOST),
            None if position.legal_moves().is_empty() => Score::Loss(0),
            None => return None,
        };
        Some(Self { score, lines: Vec::new() })
    }

    /// The side to move's chance of winning.
    pub fn win_rate(&self) -> WinRate {
        self.score.win_rate()
    }

    /// The best play. Empty if there is no move.
    pub fn best_moves(&self) -> &[Move] {
        self.lines.first().map_or(&[], |line| &line.moves)
    }

    /// The playouts, or an outside engine's nodes, behind it.
    pub fn visits(&self) -> u64 {
        self.lines.iter().map(|line| line.visits).sum()
    }

    /// The line that starts with `mv`, which is the move that led to the assessed position.
    pub(crate) fn preceded_by(&self, mv: Move) -> Line {
        Line::new([&[mv], self.best_moves()].concat(), self.score.one_move_earlier(), self.visits())
    }

    /// Makes `best` the first line. If its move was searched, it keeps that search's prior and visits.
    pub(crate) fn set_best_line(&mut self, mut best: Line) {
        if let Some(index) = self.lines.iter().position(|line| line.moves[0] == best.moves[0]) {
            let searched = self.lines.remove(index);
            best.prior = searched.prior;
            best.visits = searched.visits;
        }
        self.score = best.score;
        self.lines.insert(0, best);
    }
}

impl From<Report> for Assessment {
    fn from(report: Report) -> Self {
        Self { score: report.score(), lines: report.lines }
    }
}
