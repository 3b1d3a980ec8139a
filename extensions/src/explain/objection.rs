//! Why not another move: one that tempts, one that was asked about, or one that was played.

use engine::{Line, Score};
use mate::Verdict;
use shogi::Position;

use crate::tactics::{self, Haul, NOTABLE, haul};
use crate::{Assessment, Desk, Error};

/// A move within this of the best is as good.
pub(crate) const AS_GOOD: f32 = 0.03;
/// A natural move fails if it loses this much.
const FAILS: f32 = 0.1;
const NATURAL_PRIOR: f32 = 0.08;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Tempting,
    Asked,
    Played,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Flaw {
    /// It is the best move, or as good.
    None,
    /// Proved; the line ends in the mate.
    AllowsMate,
    MissesMate,
    Loses(Haul),
    Worse,
}

#[derive(Debug, Clone)]
pub(crate) struct Objection {
    pub(crate) role: Role,
    /// The move, then its refutation.
    pub(crate) line: Line,
    /// The best move's win rate.
    pub(crate) best: f32,
    pub(crate) flaw: Flaw,
}

impl Objection {
    pub(crate) fn loss(&self) -> f32 {
        (self.best - self.line.score.win_rate().get()).max(0.0)
    }
}

impl Desk {
    /// Finds what is wrong with `line`, which has been searched properly.
    pub(crate) fn object(
        &mut self,
        position: &Position,
        assessment: &Assessment,
        mut line: Line,
        role: Role,
        playouts: u64,
    ) -> Objection {
        let (mv, best, nodes) =
            (line.moves[0], assessment.lines.first(), self.solver_share(playouts));
        if let Some(best) = best.filter(|best| best.moves[0] == mv) {
            return Objection {
                role,
                line: best.clone(),
                best: best.score.win_rate().get(),
                flaw: Flaw::None,
            };
        }
        let is_as_good = assessment.score.win_rate().get() - line.score.win_rate().get() < AS_GOOD;
        let lost = |line: &Line| haul(position, &line.moves, !position.turn());
        let flaw = if let Verdict::Mate(mate) = self.mate_line(&position.after(mv), nodes) {
            (line.score, line.moves) =
                (Score::Loss(mate.len() as u16 + 1), [vec![mv], mate].concat());
            Flaw::AllowsMate
        } else if (!is_as_good || !position.gives_check(mv))
            && matches!(self.prove(position, nodes), Verdict::Mate(_))
        {
            Flaw::MissesMate
        } else if is_as_good {
            Flaw::None
        } else {
            // Material that the best move loses too is not this move's fault.
            let anyway = best.and_then(lost).map_or(0, |haul| haul.net);
            lost(&line).filter(|haul| haul.net >= anyway + NOTABLE).map_or(Flaw::Worse, Flaw::Loses)
        };
        Objection { role, line, best: assessment.score.win_rate().get(), flaw }
    }

    /// A move that the network likes, or that takes material, and that a proper search refutes.
    pub(super) fn temptation(
        &mut self,
        position: &Position,
        assessment: &Assessment,
        playouts: u64,
    ) -> Result<Option<Objection>, Error> {
        let Some(best) = assessment.lines.first() else { return Ok(None) };
        let target = best.score.win_rate().get() - FAILS;
        let looks_fine = |mv| {
            let mut lines = assessment.lines.iter();
            lines.any(|line| {
                line.moves[0] == mv
                    && line.visits >= 30
                    && line.score.win_rate().get() > target + AS_GOOD
            })
        };
        let (_, priors) = self.network.opinion(position)?;
        let natural = priors.into_iter().filter(|&(mv, prior)| {
            let grabs = || prior >= 0.01 && tactics::immediate_gain(position, mv) > NOTABLE;
            let is_twin = mv.to_sq() == best.moves[0].to_sq()
                && position.mover_of(mv) == position.mover_of(best.moves[0]);
            // To a person, throwing a piece away never looks natural.
            let is_gift = || tactics::immediate_gain(position, mv) < -1;
            target > 0.0
                && !is_gift()
                && !is_twin
                && (prior >= NATURAL_PRIOR || grabs())
                && !looks_fine(mv)
        });
        for (mv, _) in natural.take(2) {
            let line = self.try_move(position, mv, playouts / 4)?;
            if line.score.win_rate().get() <= target {
                return Ok(Some(self.object(position, assessment, line, Role::Tempting, playouts)));
            }
        }
        Ok(None)
    }
}
