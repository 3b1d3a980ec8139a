//! A review's first step alone, and one move's quiz, for work on many games.

use engine::{Line, WinRate};
use shogi::record::Record;
use shogi::{Move, Position};

use super::loss::LossScale;
use super::quiz::Quiz;
use super::scan::{MainLine, Scan, SecondLooks};
use super::verdict::{Label, MateSlip};
use super::verdict_search::find_verdicts;
use crate::Error;
use crate::analysis::{Analyst, Network, Request};
use crate::commentary::{
    Explanation, Objection, Parts, Role, Threat, comment_on, find_mating_threat,
};
use crate::concepts::Phase;
use crate::skill::JudgedMove;

/// What the search makes of one move.
pub(crate) struct Judgement {
    /// The best line, which may be the one played.
    pub(crate) best: Line,
    pub(crate) played: Line,
    /// The mover's before the move, allowing for any handicap.
    pub(crate) levelled_rate: WinRate,
    pub(crate) loss: f32,
    pub(crate) phase: Phase,
    pub(crate) slip: Option<MateSlip>,
    /// In the position before the move.
    pub(crate) mating_threat: Option<Threat>,
}

/// Judges each move of the main line, with all of a review's second looks.
pub(crate) fn judge_game(
    analysts: &mut [Box<dyn Analyst>],
    record: &Record,
    request: Request,
) -> Result<Vec<Judgement>, Error> {
    let request = request.with_entering_king(record.declaration_rule());
    let game = MainLine::of(record)?;
    let mut scan = Scan::of(analysts, &game, SecondLooks::All, request)?;
    let verdicts = find_verdicts(analysts[0].prover(), &game, &mut scan, request);
    let judgements = verdicts.into_iter().enumerate().map(|(index, verdict)| {
        let before = &scan.positions[index];
        let played = scan.positions[index + 1].assessment.preceded_by(verdict.mv);
        Judgement {
            best: before.assessment.lines.first().unwrap_or(&played).clone(),
            played,
            levelled_rate: scan.scale.levelled(game.mover(index), before.assessment.win_rate()),
            loss: verdict.loss,
            phase: verdict.phase,
            slip: verdict.slip,
            mating_threat: before.mating_threat.clone(),
        }
    });
    Ok(judgements.collect())
}

/// What each move of the main line loses.
///
/// # Errors
/// The game is too long, the request was stopped, or the backend or the judge failed.
pub fn judge_moves(
    analysts: &mut [Box<dyn Analyst>],
    record: &Record,
    request: Request,
) -> Result<Vec<JudgedMove>, Error> {
    let judged = |it: Judgement| JudgedMove {
        win_rate_before: it.best.score.win_rate().get(),
        loss: it.loss,
    };
    Ok(judge_game(analysts, record, request)?.into_iter().map(judged).collect())
}

/// A mistake that a search of its own has confirmed.
pub(crate) struct CheckedMistake {
    pub(crate) explanation: Explanation,
    /// The move, and its refutation.
    pub(crate) played: Line,
    pub(crate) quiz: Quiz,
}

/// Searches `mv` afresh. `None` unless it is at least dubious, or misses a mate.
pub(crate) fn check_mistake(
    analyst: &mut dyn Analyst,
    network: &Network,
    position: &Position,
    mv: Move,
    request: Request,
) -> Result<Option<CheckedMistake>, Error> {
    analyst.forget();
    let mut assessment = analyst.assess(position, request)?;
    if let Some(threat) = find_mating_threat(analyst.prover(), position, request) {
        threat.put_mate_first(position, &mut assessment);
    }
    let played = analyst.assess_move(position, mv, request)?;
    let loss = assessment.win_rate() - played.score.win_rate();
    let objection = Objection::find(
        analyst.prover(),
        position,
        &assessment,
        played,
        loss,
        Role::Played,
        request,
    );
    let is_best = assessment.best_moves().first().is_none_or(|&best| best == mv);
    if is_best || (Label::of(loss) < Some(Label::Dubious) && !objection.misses_mate()) {
        return Ok(None);
    }
    let (played, parts) = (objection.line.clone(), Parts { sentences: true, ..Parts::default() });
    let explanation =
        comment_on(analyst, network, position, assessment, Some(objection), parts, request)?;
    let quiz =
        Quiz::judge_every_move(analyst, &explanation, &played, LossScale::default(), request)?;
    request.fail_if_stopped()?;
    Ok(Some(CheckedMistake { explanation, played, quiz }))
}
