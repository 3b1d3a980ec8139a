//! Finding the same mistake in several of a player's moves running, which is told only once.

use shogi::Move;

use super::scan::SearchedPosition;
use super::turning_points::importance;
use super::verdict::{Oversight, Repeat, Verdict};

/// Gives a [`Repeat`] to each blamed move that is part of one. It is told at the losing move if
/// that is among them, and else at the most important.
pub(super) fn mark_repeats(verdicts: &mut [Verdict], positions: &[SearchedPosition]) {
    let replies: Vec<Option<Move>> =
        positions[1..].iter().map(|after| after.assessment.best_moves().first().copied()).collect();
    mark_with_replies(verdicts, &replies);
}

/// `replies` has the best answer to each move.
fn mark_with_replies(verdicts: &mut [Verdict], replies: &[Option<Move>]) {
    for first in 0..verdicts.len() {
        if !verdicts[first].is_blamed() || verdicts[first].repeat.is_some() {
            continue;
        }
        let oversights_at = |index: usize| oversights(&verdicts[index], replies[index]);
        let (mut longest, mut last) = (None, first);
        for oversight in oversights_at(first) {
            let running = (first..verdicts.len())
                .step_by(2)
                .take_while(|&index| oversights_at(index).contains(&oversight));
            let end = running.filter(|&index| verdicts[index].is_blamed()).last().unwrap_or(first);
            if end > last {
                longest = Some(oversight);
                last = end;
            }
        }
        let Some(oversight) = longest else { continue };
        let blamed: Vec<usize> =
            (first..=last).step_by(2).filter(|&index| verdicts[index].is_blamed()).collect();
        let told_at = blamed.iter().copied().fold(first, |most, index| {
            if importance(&verdicts[index]) > importance(&verdicts[most]) { index } else { most }
        });
        for index in blamed {
            verdicts[index].repeat = Some(Repeat { oversight, first, last, told_at });
        }
    }
}

/// What a move may have overlooked, the likeliest first. A mate is never mixed with anything else.
fn oversights(verdict: &Verdict, reply: Option<Move>) -> Vec<Oversight> {
    match (verdict.slip, &verdict.better) {
        (Some(slip), _) => vec![Oversight::Mate(slip)],
        (None, Some(better)) => {
            let chance = Oversight::Chance(better.moves[0]);
            [chance].into_iter().chain(reply.map(Oversight::Threat)).collect()
        }
        (None, None) => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use engine::{Line, Score, WinRate};
    use shogi::Position;

    use super::super::turning_points::turning_points;
    use super::*;
    use crate::concepts::Phase;

    /// A move that loses `loss`, where the legal move with the index `better` was better.
    fn verdict(loss: f32, better: usize) -> Verdict {
        let moves = Position::start().legal_moves();
        let better = Line::new(vec![moves[better]], Score::WinRate(WinRate::EVEN), 1);
        Verdict::new(moves[0], Phase::Opening, loss, Some(better), None)
    }

    #[test]
    fn a_chance_and_the_threat_that_it_is_make_one_turning_point() {
        // Black misses one move three times, and White allows it twice. Then Black errs anew.
        let mut verdicts = [(0.2, 1), (0.2, 2), (0.3, 1), (0.2, 3), (0.2, 1), (0.0, 4), (0.1, 5)]
            .map(|(loss, better)| verdict(loss, better));
        let chance = Position::start().legal_moves()[1];
        mark_with_replies(
            &mut verdicts,
            &[None, Some(chance), None, Some(chance), None, None, None],
        );
        let blacks = Repeat { oversight: Oversight::Chance(chance), first: 0, last: 4, told_at: 2 };
        let whites = Repeat { oversight: Oversight::Threat(chance), first: 1, last: 3, told_at: 1 };
        let (blacks, whites) = (Some(blacks), Some(whites));
        let found: Vec<_> = verdicts.iter().map(|verdict| verdict.repeat).collect();
        assert_eq!(found, [blacks, whites, blacks, whites, blacks, None, None]);
        assert_eq!(turning_points(&verdicts), [2, 6]);
    }

    #[test]
    fn a_repeat_is_told_at_the_losing_move() {
        let mut verdicts = [verdict(0.4, 1), verdict(0.0, 2), verdict(0.2, 1)];
        verdicts[2].is_losing_move = true;
        mark_with_replies(&mut verdicts, &[None; 3]);
        assert_eq!(turning_points(&verdicts), [2]);
    }
}
