//! Making a line firm enough to reason from.
//!
//! Our search's line is good at its start, but its last moves have had a visit or two. So each move
//! past the trusted ones is chosen again, by a short search of its own.

use engine::Line;
use shogi::Position;

use crate::Error;
use crate::analysis::{Analyst, Prover, Request};
use crate::concepts::achievement::{self, Achievement, Kind, before_gift};

/// A line goes on for so long, and then until its captures and checks are over.
const MIN_PLIES: usize = 7;
const MAX_PLIES: usize = 11;
/// Each move's search gets the request's playouts divided by this.
const PLAYOUT_DIVISOR: u64 = 7;
/// A line's second move is trusted from so many visits on, and one more each time they quadruple.
const VISITS_FOR_SECOND_MOVE: u64 = 40;
/// If the win rate strays this far from the line's, in logits, someone has blundered along it.
const MAX_DRIFT_LOGITS: f32 = 1.2;

/// `line`, with its score, continued by moves that were each searched. If the request is stopped,
/// it is as far as it got. Its first `kept_plies` moves stay, whatever its visits.
pub(super) fn firm(
    analyst: &mut dyn Analyst,
    position: &Position,
    line: &Line,
    kept_plies: usize,
    request: Request,
) -> Result<Line, Error> {
    let mut firm = line.clone();
    // A proof is firm, and so is the line of an engine that searches every move to a depth.
    if line.score.is_proved() || !analyst.is_own_search() && line.moves.len() >= MIN_PLIES {
        return Ok(firm);
    }
    let trusted =
        (line.visits / VISITS_FOR_SECOND_MOVE).checked_ilog(4).map_or(1, |more| 2 + more as usize);
    firm.moves.truncate(trusted.max(kept_plies));
    // One playout is a bare guess, from which nothing may be concluded.
    if request.playouts() < 2 * PLAYOUT_DIVISOR {
        return Ok(firm);
    }
    let first_new = firm.moves.len();
    let mut end = position.after_line(&firm.moves);
    let mut is_quiet = true;
    while firm.moves.len() < if is_quiet { MIN_PLIES } else { MAX_PLIES } {
        let next = match analyst.assess(&end, request.divided_by(PLAYOUT_DIVISOR)) {
            Err(Error::Stopped) => break,
            other => other?,
        };
        let rate = if end.turn() == position.turn() {
            next.win_rate()
        } else {
            next.win_rate().for_opponent()
        };
        let is_decided = line.score.win_rate().logit().abs() > 2.0
            && rate.logit() * line.score.win_rate().logit() > 4.0;
        if !is_decided && (rate.logit() - line.score.win_rate().logit()).abs() > MAX_DRIFT_LOGITS {
            firm.moves.truncate((firm.moves.len() - 1).max(first_new));
            break;
        }
        let Some(&mv) = next.best_moves().first() else { break };
        is_quiet = end.captured_by(mv).is_none() && !end.gives_check(mv);
        end.play(mv);
        firm.moves.push(mv);
    }
    Ok(firm)
}

/// Everything that `side` achieves along `moves`: what the boards show, and a proved threat of mate.
pub(super) fn achievements(
    prover: &mut Prover,
    position: &Position,
    moves: &[shogi::Move],
    side: shogi::Color,
    request: Request,
) -> Vec<Achievement> {
    let mut found = achievement::along(position, moves, side);
    let mut end = position.clone();
    for (index, &mv) in
        before_gift(position, moves, !side).iter().enumerate().take(achievement::MAX_PLIES)
    {
        end.play(mv);
        if end.turn() != side
            && end
                .after_pass()
                .is_some_and(|passed| prover.has_mate(&passed, request.divided_by(4)))
        {
            found.push(Achievement {
                kind: Kind::Threatmate,
                plies: index + 1,
                square: mv.to_sq(),
            });
            break;
        }
    }
    found
}
