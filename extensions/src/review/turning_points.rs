//! Choosing the few moves that decided a game.

use super::verdict::{MateSlip, Verdict};

/// So many turning points are shown if they lost at least a little.
const USUAL_COUNT: usize = 3;
const MIN_IMPORTANCE: f32 = 0.02;
/// Further ones, up to this count, must have lost more.
const MAX_COUNT: usize = 5;
const MIN_IMPORTANCE_OF_FURTHER: f32 = 0.1;
/// A mate counts as this much more loss: it is worth learning from even if the result stayed the same.
const IMPORTANCE_OF_MATE: f32 = 0.1;
/// A missed mate that is longer than this is too hard to count so.
const MAX_MISSED_MATE_PLIES: usize = 9;

fn importance(verdict: &Verdict) -> f32 {
    let is_short =
        verdict.better.as_ref().is_some_and(|line| line.moves.len() <= MAX_MISSED_MATE_PLIES);
    match verdict.slip {
        Some(MateSlip::Allowed) => verdict.loss + IMPORTANCE_OF_MATE,
        Some(MateSlip::Missed) if is_short => verdict.loss + IMPORTANCE_OF_MATE,
        _ => verdict.loss,
    }
}

/// As indices of moves, in the game's order.
pub(super) fn turning_points(verdicts: &[Verdict]) -> Vec<usize> {
    let mut ranked: Vec<usize> =
        (0..verdicts.len()).filter(|&index| verdicts[index].better.is_some()).collect();
    ranked.sort_by(|&a, &b| importance(&verdicts[b]).total_cmp(&importance(&verdicts[a])));
    let mut chosen = Vec::new();
    for index in ranked.into_iter().take(MAX_COUNT) {
        let least =
            if chosen.len() < USUAL_COUNT { MIN_IMPORTANCE } else { MIN_IMPORTANCE_OF_FURTHER };
        if importance(&verdicts[index]) >= least {
            chosen.push(index);
        }
    }
    chosen.sort_unstable();
    chosen
}
