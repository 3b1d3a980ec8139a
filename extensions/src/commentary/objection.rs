//! Why not another move: one that tempts, one that was asked about, or one that was played.

use engine::{Line, Score, WinRate};
use shogi::{Move, Position};

use crate::Error;
use crate::analysis::{Analyst, Assessment, Network, Prover, Request};
use crate::concepts::material::{MIN_NOTABLE, immediate_gain};

/// A move that loses less win rate than this is as good as the best.
pub(crate) const MAX_LOSS_OF_GOOD_MOVE: f32 = 0.03;
/// Below this, a game is called lost.
const MAX_RATE_OF_LOST_GAME: WinRate = WinRate::new(0.05);
/// A natural move is shown as a temptation if it loses this much.
const MIN_LOSS_OF_TEMPTING_MOVE: f32 = 0.1;
/// A move is natural from this prior on, or from the lower one if it wins material at once.
const MIN_NATURAL_PRIOR: f32 = 0.08;
const MIN_NATURAL_PRIOR_OF_CAPTURE: f32 = 0.01;
/// With so many visits, the position's own search is trusted that a move is sound.
const MIN_TRUSTED_VISITS: u64 = 30;
const MAX_TEMPTING_MOVES_TRIED: usize = 2;

/// Why the move is talked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Tempting,
    Asked,
    Played,
    /// It has just been played on a board, and need not be a game's move.
    Tried,
}

impl Role {
    /// Whether the move is on the board already, so that the best one would have been in its place.
    pub(super) fn is_past(self) -> bool {
        matches!(self, Self::Played | Self::Tried)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Flaw {
    /// It is the best move.
    IsBest,
    /// It is as good as the best move.
    None,
    /// Proved; the line ends in the mate.
    AllowsMate,
    MissesMate,
    /// It loses win rate. A contrast with the best move may say why.
    Worse,
}

/// A move other than the best, and what is wrong with it.
#[derive(Debug, Clone)]
pub(crate) struct Objection {
    pub(super) role: Role,
    /// The move, then its refutation.
    pub(crate) line: Line,
    pub(super) best_win_rate: WinRate,
    pub(super) flaw: Flaw,
    /// In a handicap game, this may be far more than the fall in the win rate.
    loss: f32,
}

impl Objection {
    /// Finds what is wrong with `line`, which comes from a search of its own. `assessment` is the
    /// position's, and `loss` is the win rate that the move gives away.
    pub(crate) fn find(
        prover: &mut Prover,
        position: &Position,
        assessment: &Assessment,
        mut line: Line,
        loss: f32,
        role: Role,
        request: Request,
    ) -> Self {
        let mv = line.moves[0];
        let best_win_rate = assessment.win_rate();
        if let Some(best) = assessment.lines.first().filter(|best| best.moves[0] == mv) {
            return Self { role, line: best.clone(), best_win_rate, flaw: Flaw::IsBest, loss: 0.0 };
        }
        let is_as_good = loss < MAX_LOSS_OF_GOOD_MOVE;
        // A check that is as good as the best move may be another way to mate.
        let may_keep_mate = is_as_good && position.gives_check(mv);
        let flaw = if let Some(mate) = prover.mate_line(&position.after(mv), request) {
            line.score = Score::Loss(mate.len() as u16 + 1);
            line.moves = [vec![mv], mate].concat();
            Flaw::AllowsMate
        } else if !may_keep_mate && prover.has_mate(position, request) {
            Flaw::MissesMate
        } else if is_as_good {
            Flaw::None
        } else {
            Flaw::Worse
        };
        Self { role, line, best_win_rate, flaw, loss }
    }

    /// Searches the legal move `mv`, and finds what is wrong with it.
    pub(super) fn to_asked_move(
        analyst: &mut dyn Analyst,
        position: &Position,
        assessment: &Assessment,
        mv: Move,
        request: Request,
    ) -> Result<Self, Error> {
        let line = match assessment.lines.first() {
            Some(best) if best.moves[0] == mv => best.clone(),
            _ => analyst.assess_move(position, mv, request)?,
        };
        let loss = assessment.win_rate() - line.score.win_rate();
        Ok(Self::find(analyst.prover(), position, assessment, line, loss, Role::Asked, request))
    }

    /// Looks for a move that the network likes, or that takes material, and that a search refutes.
    pub(super) fn to_tempting_move(
        analyst: &mut dyn Analyst,
        network: &Network,
        position: &Position,
        assessment: &Assessment,
        request: Request,
    ) -> Result<Option<Self>, Error> {
        let Some(&best) = assessment.best_moves().first() else { return Ok(None) };
        let failing_rate = assessment.win_rate().get() - MIN_LOSS_OF_TEMPTING_MOVE;
        if failing_rate <= 0.0 {
            return Ok(None);
        }
        let is_known_to_be_sound = |mv: Move| {
            assessment.lines.iter().any(|line| {
                line.moves[0] == mv
                    && line.visits >= MIN_TRUSTED_VISITS
                    && line.score.win_rate().get() > failing_rate + MAX_LOSS_OF_GOOD_MOVE
            })
        };
        let resembles_best = |mv: Move| {
            mv.to_sq() == best.to_sq() && position.mover_of(mv) == position.mover_of(best)
        };
        let tempting = network.opinion(position)?.priors.into_iter().filter(|&(mv, prior)| {
            is_natural(position, mv, prior) && !resembles_best(mv) && !is_known_to_be_sound(mv)
        });
        for (mv, _) in tempting.take(MAX_TEMPTING_MOVES_TRIED) {
            let line = analyst.assess_move(position, mv, request.divided_by(4))?;
            if line.score.win_rate().get() <= failing_rate {
                let loss = assessment.win_rate() - line.score.win_rate();
                let prover = analyst.prover();
                return Ok(Some(Self::find(
                    prover,
                    position,
                    assessment,
                    line,
                    loss,
                    Role::Tempting,
                    request,
                )));
            }
        }
        Ok(None)
    }

    pub(crate) fn misses_mate(&self) -> bool {
        self.flaw == Flaw::MissesMate
    }

    /// Whether the game is lost whatever is played.
    pub(super) fn is_already_lost(&self) -> bool {
        self.best_win_rate < MAX_RATE_OF_LOST_GAME && self.loss < MAX_RATE_OF_LOST_GAME.get()
    }

    /// The fall in the win rate.
    pub(super) fn fall(&self) -> f32 {
        (self.best_win_rate - self.line.score.win_rate()).max(0.0)
    }
}

fn is_natural(position: &Position, mv: Move, prior: f32) -> bool {
    let gain = immediate_gain(position, mv);
    // To a person, throwing away more than a pawn never looks natural.
    gain >= -1
        && (prior >= MIN_NATURAL_PRIOR
            || prior >= MIN_NATURAL_PRIOR_OF_CAPTURE && gain > MIN_NOTABLE)
}
