//! Choosing the few moves that decided a game.

use std::ops::RangeInclusive;

use super::verdict::{MateSlip, Verdict};

/// So many turning points are shown, if so many moves are blamed.
const USUAL_COUNT: usize = 3;
/// Further ones, up to this count, must have lost more.
const MAX_COUNT: usize = 5;
const MIN_IMPORTANCE_OF_FURTHER: f32 = 0.1;
/// A mate counts as this much more loss: it is worth learning from even if the result stayed the same.
const IMPORTANCE_OF_MATE: f32 = 0.1;
/// A missed mate that is longer than this is too hard to count so.
const MAX_MISSED_MATE_PLIES: usize = 9;

/// The losing move comes before any other.
pub(super) fn importance(verdict: &Verdict) -> f32 {
    if verdict.is_losing_move {
        return f32::INFINITY;
    }
    let is_short =
        verdict.better.as_ref().is_some_and(|line| line.moves.len() <= MAX_MISSED_MATE_PLIES);
    match verdict.slip {
        Some(MateSlip::Allowed) => verdict.loss + IMPORTANCE_OF_MATE,
        Some(MateSlip::Missed) if is_short => verdict.loss + IMPORTANCE_OF_MATE,
        _ => verdict.loss,
    }
}

/// The indices of the mistakes that are explained, the most important first.
pub(super) fn explained_mistakes(verdicts: &[Verdict]) -> Vec<usize> {
    let is_explained = |&index: &usize| {
        let verdict = &verdicts[index];
        verdict.is_blamed() && verdict.repeat.is_none_or(|repeat| repeat.told_at == index)
    };
    let mut ranked: Vec<usize> = (0..verdicts.len()).filter(is_explained).collect();
    ranked.sort_by(|&a, &b| importance(&verdicts[b]).total_cmp(&importance(&verdicts[a])));
    ranked
}

/// As indices of moves, in the game's order. While one side keeps missing a chance, the other
/// keeps allowing it, so the moves that a repeated mistake spans give only one turning point.
pub(super) fn turning_points(verdicts: &[Verdict]) -> Vec<usize> {
    let span = |index: usize| -> RangeInclusive<usize> {
        verdicts[index].repeat.map_or(index..=index, |repeat| repeat.first..=repeat.last)
    };
    let mut chosen: Vec<usize> = Vec::new();
    for index in explained_mistakes(verdicts) {
        let has_room = chosen.len() < USUAL_COUNT
            || chosen.len() < MAX_COUNT
                && importance(&verdicts[index]) >= MIN_IMPORTANCE_OF_FURTHER;
        let overlaps = |&other: &usize| span(index).any(|mv| span(other).contains(&mv));
        if has_room && !chosen.iter().any(overlaps) {
            chosen.push(index);
        }
    }
    chosen.sort_unstable();
    chosen
}
