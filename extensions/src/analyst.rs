//! Where scores and lines come from.

use engine::{Control, Decision, Engine, Limits, Line, Report, Score};
use shogi::{Position, Repetition};

use crate::Error;

/// More threads than one for so many playouts would search too widely.
const PLAYOUTS_A_THREAD: u64 = 300;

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
        Self { score: Score::WinRate(engine::WinRate::new(0.5)), lines: Vec::new() }
    }

    /// The playouts, or nodes, behind it.
    pub(crate) fn visits(&self) -> u64 {
        self.lines.iter().map(|line| line.visits).sum()
    }

    /// Makes `better` the best line. If its move was searched, it keeps that search's prior and visits.
    pub(crate) fn prefer(&mut self, better: Line) {
        let same = self.lines.iter().position(|line| line.moves[0] == better.moves[0]);
        let mut line = same.map_or_else(|| better.clone(), |at| self.lines.remove(at));
        (self.score, line.score, line.moves) = (better.score, better.score, better.moves);
        self.lines.insert(0, line);
    }
}

/// The side to move's score, if the game is over.
pub(crate) fn final_score(position: &Position) -> Option<Score> {
    match position.fourfold_repetition() {
        Some(Repetition::Draw) => Some(Score::WinRate(engine::WinRate::new(0.5))),
        Some(Repetition::Win) => Some(Score::WinRate(engine::WinRate::new(1.0))),
        Some(Repetition::Loss) => Some(Score::WinRate(engine::WinRate::new(0.0))),
        None => position.legal_moves().is_empty().then_some(Score::Loss(0)),
    }
}

impl From<Report> for Assessment {
    fn from(report: Report) -> Self {
        let score = match report.decision() {
            Decision::Play(_) => report.lines[0].score,
            Decision::Declare => Score::Win(1),
            Decision::Resign => Score::Loss(0),
        };
        Self { score, lines: report.lines }
    }
}

/// A judge of positions: our search, or any USI engine.
pub trait Analyst: Send {
    /// The name that output gives it.
    fn name(&self) -> String;

    /// Searches for about as long as `playouts` of our search take, or until `control` says so.
    /// With no line, it declares if its score is a [`Score::Win`], and otherwise resigns.
    ///
    /// # Errors
    /// The backend or the engine failed.
    fn assess(
        &mut self,
        position: &Position,
        playouts: u64,
        control: &Control,
    ) -> Result<Assessment, Error>;
}

/// Our search.
pub(crate) struct Search {
    pub engine: Engine,
    /// The most that it may use.
    pub threads: usize,
    /// The name of its model.
    pub model: String,
}

impl Search {
    pub(crate) fn within(
        &mut self,
        position: &Position,
        limits: &Limits,
        control: &Control,
    ) -> Result<Assessment, Error> {
        let mut settings = self.engine.settings().clone();
        let useful = 1 + limits.nodes.unwrap_or(0) / PLAYOUTS_A_THREAD;
        settings.threads = useful.min(self.threads as u64) as usize;
        self.engine.configure(settings);
        Ok(self.engine.search(position, limits, control, |_| {})?.into())
    }
}

impl Analyst for Search {
    fn name(&self) -> String {
        format!("Kansosen {} ({})", env!("CARGO_PKG_VERSION"), self.model)
    }

    fn assess(
        &mut self,
        position: &Position,
        playouts: u64,
        control: &Control,
    ) -> Result<Assessment, Error> {
        self.within(position, &Limits::nodes(playouts.max(1)), control)
    }
}
