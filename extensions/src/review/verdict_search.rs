//! From the searched positions of a game to a verdict on each move.

use engine::{Line, Score};
use mate::Verdict::NoMate;
use shogi::{Move, Position};

use super::course::MIN_RATE_NOT_LOST;
use super::scan::{MainLine, Scan};
use super::verdict::{MateSlip, Verdict};
use crate::analysis::{Prover, Request};
use crate::concepts::Phase;

/// Judges every move. Where the move played proves to be at least as good as the search's choice,
/// it becomes that position's best line in `scan`.
pub(super) fn find_verdicts(
    prover: &mut Prover,
    game: &MainLine,
    scan: &mut Scan,
    request: Request,
) -> Vec<Verdict> {
    let mut position = game.position(game.moves.len());
    let mut verdicts = Vec::with_capacity(game.moves.len());
    // Backwards, so that a score which is corrected here counts for the move before it.
    for (index, &mv) in game.moves.iter().enumerate().rev() {
        position.undo();
        let (before, after) = (&scan.positions[index], &scan.positions[index + 1]);
        let played = after.assessment.preceded_by(mv);
        let other = before.assessment.lines.first().filter(|best| best.moves[0] != mv);
        let slip = match other {
            Some(_) if before.mating_side() == Some(position.turn()) => {
                lets_mate_go(prover, &position, mv, request).then_some(MateSlip::Missed)
            }
            Some(other) if after.mating_side() == Some(!position.turn()) => {
                would_have_held(prover, &position, other, request).then_some(MateSlip::Allowed)
            }
            _ => None,
        };
        let played_rate = played.score.win_rate();
        let better =
            other.filter(|other| other.score.win_rate() > played_rate || slip.is_some()).cloned();
        let loss = better.as_ref().map_or(0.0, |better| {
            scan.scale.loss(position.turn(), better.score.win_rate(), played_rate)
        });

        let assessment = &mut scan.positions[index].assessment;
        let is_settled = matches!(assessment.score, Score::Win(_)) || assessment.lines.is_empty();
        if better.is_none() && !is_settled {
            assessment.set_best_line(played);
        }
        let best_rate = assessment.win_rate();
        // The side that gives a handicap starts with a low win rate, and is not lost for that.
        let is_already_lost = slip.is_none()
            && best_rate.max(scan.scale.levelled(position.turn(), best_rate)) < MIN_RATE_NOT_LOST;
        let verdict = Verdict::new(mv, Phase::of(&position), loss, better, slip);
        verdicts.push(Verdict { is_already_lost, ..verdict });
    }
    verdicts.reverse();
    // A game does not go back to its opening because a trade has emptied the hands.
    let mut phase = Phase::Opening;
    for verdict in &mut verdicts {
        phase = phase.max(verdict.phase);
        verdict.phase = phase;
    }
    verdicts
}

/// Whether the mate in `position` is proved to be gone after `mv`.
fn lets_mate_go(prover: &mut Prover, position: &Position, mv: Move, request: Request) -> bool {
    let after = position.after(mv);
    !after.in_check()
        || after
            .legal_moves()
            .iter()
            .any(|&evasion| prover.prove(&after.after(evasion), request) == NoMate)
}

/// Whether the first move of `other` would have kept the game going. A lost game has to end
/// somehow, so a mate counts as allowed only then.
fn would_have_held(
    prover: &mut Prover,
    position: &Position,
    other: &Line,
    request: Request,
) -> bool {
    other.score.win_rate() >= MIN_RATE_NOT_LOST
        && !prover.has_mate(&position.after(other.moves[0]), request)
}
