//! What differs between a mistake's line and the best one's.

use engine::Line;
use shogi::Move;

use super::causes::find_cause;
use super::mistake::Mistake;
use super::words::{Refutation, against_move, meets_refutation};
use crate::Error;
use crate::analysis::{Analyst, Request};
use crate::commentary::firm_line::{achievements, firm};
use crate::commentary::reasons::{Reason, find_reasons};
use crate::concepts::achievement::{Achievement, Kind, forcing_plies, most_telling};
use crate::error::unless_stopped;

/// Why one move is worse than another.
pub(crate) struct Contrast {
    /// What is wrong with the mistake, if anything can be named.
    pub(crate) against: Option<Reason>,
    /// What the best move does and the mistake does not, weightiest first.
    pub(crate) for_best: Vec<Reason>,
}

impl Contrast {
    /// `best_reasons` and `played_reasons` are what each move does by itself.
    pub(crate) fn find(
        analyst: &mut dyn Analyst,
        mistake: &Mistake,
        best_reasons: &[Reason],
        played_reasons: &[Reason],
        request: Request,
    ) -> Result<Self, Error> {
        let mover = mistake.mover();
        let mut along = |moves: &[Move], side| {
            achievements(analyst.prover(), mistake.position, moves, side, request)
        };

        // 1. What does the best move do that the mistake does not?
        let gained_anyway = along(&mistake.played.moves, mover);
        let mut for_best = best_reasons.to_vec();
        for_best.retain(|reason| !reason.is_matched_by(played_reasons, &gained_anyway));

        // 2. What does the opponent achieve after the mistake, and not after the best move?
        let suffered_anyway = along(&mistake.best.moves, !mover);
        let mut harms = along(&mistake.played.moves, !mover);
        let reach = forcing_plies(mistake.position, &mistake.played.moves, mover);
        harms.retain(|harm| !harm.is_matched_by(&suffered_anyway));
        // Far down the line, only lost material is told, and only if nothing grave comes sooner.
        let has_grave = harms.iter().any(|harm| harm.plies <= reach && harm.is_grave());
        harms.retain(|harm| {
            harm.plies <= reach || !has_grave && matches!(harm.kind, Kind::Material(_))
        });

        // 3. If the refutation does the same after the best move too, it is not the reason.
        let mut best_prevents_harm = false;
        if let Some(trial) = try_refutation_after_best(analyst, mistake, request)? {
            let suffered =
                achievements(analyst.prover(), mistake.position, &trial.moves, !mover, request);
            let count = harms.len();
            harms.retain(|harm| !harm.is_matched_by(&suffered));
            best_prevents_harm = harms.len() == count && harms.iter().any(Achievement::is_grave);
            // An answer that is the same as after the mistake shows no difference.
            if best_prevents_harm && trial.moves.get(2) != mistake.played.moves.get(2) {
                add_defence(&mut for_best, meets_refutation(mistake, &trial.moves[1..]));
            }
        } else if !harms.is_empty() && best_move_forbids_reply(mistake) {
            best_prevents_harm = true;
            add_defence(&mut for_best, meets_refutation(mistake, &[]));
        }
        for_best.sort_by_key(|reason| std::cmp::Reverse(reason.weight));

        // 4. What in the move allows that, and what does the refutation do?
        let harms: Vec<Achievement> = most_telling(harms);
        let cause = find_cause(mistake, best_prevents_harm || !harms.is_empty());
        let refutation = appraise_refutation(analyst, mistake, request)?;
        Ok(Self { against: against_move(mistake, cause, refutation, &harms), for_best })
    }
}

/// Adds how the best move meets the refutation, unless a concept says that it meets that very move.
fn add_defence(for_best: &mut Vec<Reason>, defence: Option<Reason>) {
    let Some(defence) = defence else { return };
    let says_same =
        |reason: &Reason| reason.is_defence && reason.squares.get(1) == defence.squares.get(1);
    if !for_best.iter().any(says_same) {
        for_best.push(defence);
    }
}

/// Whether the refutation was there before the mistake, and is no answer to the mistake's own piece.
fn reply_was_available(mistake: &Mistake) -> bool {
    let Some(reply) = mistake.reply() else { return false };
    let best_checks = mistake.position.gives_check(mistake.best.moves[0]);
    let was_legal = mistake.position.after_pass().is_none_or(|passed| passed.is_legal(reply));
    was_legal && !mistake.is_taken() && !mistake.after().in_check() && !best_checks
}

fn best_move_forbids_reply(mistake: &Mistake) -> bool {
    let after_best = mistake.position.after(mistake.best.moves[0]);
    reply_was_available(mistake) && mistake.reply().is_some_and(|reply| !after_best.is_legal(reply))
}

/// The best move, then the mistake's refutation, and then the best play; if the refutation can be
/// played there.
fn try_refutation_after_best(
    analyst: &mut dyn Analyst,
    mistake: &Mistake,
    request: Request,
) -> Result<Option<Line>, Error> {
    let best = mistake.best.moves[0];
    let Some(reply) = mistake.reply() else { return Ok(None) };
    if !reply_was_available(mistake) || best_move_forbids_reply(mistake) {
        return Ok(None);
    }
    if mistake.best.moves.get(1) == Some(&reply) {
        return Ok(Some(mistake.best.clone()));
    }
    let position = mistake.position.after_line(&[best, reply]);
    let Some(answer) = unless_stopped(analyst.assess(&position, request.divided_by(4)))? else {
        return Ok(None);
    };
    let line =
        Line::new([&[best, reply], answer.best_moves()].concat(), answer.score, answer.visits());
    firm(analyst, mistake.position, &line, 3, request.divided_by(2)).map(Some)
}

/// The opponent's first free move, with its ideas. If that only starts an exchange, its next move is
/// taken when that has a weightier idea.
fn appraise_refutation(
    analyst: &mut dyn Analyst,
    mistake: &Mistake,
    request: Request,
) -> Result<Option<Refutation>, Error> {
    let Some(key) = mistake.first_free_reply_index() else { return Ok(None) };
    let moves = &mistake.played.moves;
    let is_taken = moves.get(key + 1).is_some_and(|next| next.to_sq() == moves[key].to_sq());
    let last = if is_taken { (key + 2).min(moves.len() - 1) } else { key };
    let mut found = Vec::new();
    for index in (key..=last).step_by(2) {
        // A move that the opponent makes after the best move too is not what differs.
        if mistake.best.moves.iter().skip(1).step_by(2).take(2).any(|&mv| mv == moves[index]) {
            continue;
        }
        let (before, rest) = moves.split_at(index);
        let score = mistake.played.score.one_move_earlier();
        let line = Line::new(rest.to_vec(), score, mistake.played.visits);
        let position = mistake.position.after_line(before);
        let reasons = find_reasons(analyst, &position, &line, None, request.divided_by(2))?;
        found.push(Refutation { index, reasons });
    }
    Ok(found.into_iter().rev().max_by_key(Refutation::weight))
}
