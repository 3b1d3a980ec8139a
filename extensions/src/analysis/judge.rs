//! The analyst whose judge is another engine. What that engine claims is checked by the rules.

use engine::{Limits, Player, Report, Score};
use shogi::{Color, EnteringKingRule, Move, Position};

use super::analyst::Analyst;
use super::assessment::Assessment;
use super::claims::is_false_mate;
use super::own_search::OwnSearch;
use super::prover::Prover;
use super::request::Request;
use crate::Error;

/// The most that our search spends on a move where the judge names none.
const MAX_STAND_IN_PLAYOUTS: u64 = 1000;

/// Another engine for scores and lines, and our own search and solver for the rest.
pub struct OutsideJudge {
    judge: Box<dyn Player>,
    ours: OwnSearch,
}

impl OutsideJudge {
    /// `judge` is asked for a request's playouts as its nodes.
    pub fn new(judge: Box<dyn Player>, mut ours: OwnSearch) -> Self {
        // The judge's time does not depend on our model, so neither does the solver's.
        *ours.prover() = Prover::new(1.0);
        Self { judge, ours }
    }

    /// The judge has declared or resigned, with `score`.
    fn without_move(
        &mut self,
        position: &Position,
        score: Score,
        request: Request,
    ) -> Result<Assessment, Error> {
        let stand_in = request.with_playouts(request.playouts().min(MAX_STAND_IN_PLAYOUTS));
        match score {
            Score::Win(_) if position.can_declare(self.ours.entering_king(request)) => {
                Ok(Assessment { score, lines: Vec::new() })
            }
            // It was not told of this game's rule, and goes by the usual one.
            Score::Win(_) if position.can_declare(EnteringKingRule::default()) => {
                self.ours.assess_so_far(position, stand_in)
            }
            Score::Win(_) => Err(Error::Judge(format!(
                "the engine {} made an illegal declaration of a win in {}",
                self.name(),
                position.sfen()
            ))),
            // It resigned, so the move is ours and the score is its.
            _ => {
                let mut ours = self.ours.assess_so_far(position, stand_in)?;
                ours.lines.truncate(1);
                if let Some(line) = ours.lines.first_mut() {
                    line.score = Score::WinRate(score.win_rate().short_of_certain());
                    ours.score = line.score;
                }
                Ok(ours)
            }
        }
    }
}

impl Analyst for OutsideJudge {
    fn name(&self) -> String {
        self.judge.name()
    }

    fn is_own_search(&self) -> bool {
        false
    }

    fn affordable_playouts(&self, usual: u64) -> u64 {
        usual
    }

    /// The judge is left alone: a new game can cost it seconds.
    fn forget(&mut self) {
        self.ours.forget();
    }

    fn prover(&mut self) -> &mut Prover {
        self.ours.prover()
    }

    fn assess_so_far(
        &mut self,
        position: &Position,
        request: Request,
    ) -> Result<Assessment, Error> {
        if let Some(result) = Assessment::of_finished_game(position) {
            return Ok(result);
        }
        if Color::iter().any(|color| position.king(color).is_none()) {
            let cause = "an outside engine can only judge positions with both kings";
            return Err(Error::Input(cause.into()));
        }
        let limits = Limits::nodes(request.playouts().max(1));
        let mut observe = |report: &Report| request.report_search(position, report);
        let report = self.judge.think(position, &limits, request.control(), &mut observe)?;
        request.report_search(position, &report);
        let mut claimed = Assessment::from(report);
        let Some(best) = claimed.lines.first_mut() else {
            return self.without_move(position, claimed.score, request);
        };
        if is_false_mate(position, best, self.ours.entering_king(request)) {
            best.score = Score::WinRate(best.score.win_rate().short_of_certain());
            claimed.score = best.score;
        }
        Ok(claimed)
    }

    fn search_so_far(
        &mut self,
        position: &Position,
        only: &[Move],
        request: Request,
    ) -> Result<Assessment, Error> {
        self.ours.search_so_far(position, only, request)
    }
}
