//! Finding threats: mates by proof, and the others by a search after a pass.

use engine::{Line, WinRate};
use shogi::Position;

use super::brinkmate::{Defences, examine_defences};
use super::firm_line::firm;
use super::threat::{Threat, ThreatKind};
use crate::Error;
use crate::analysis::{Analyst, Prover, Request};

/// A move after a pass is an aim if it gains this much in logits: about 8 points in a level game.
const MIN_AIM_LOGITS: f32 = 0.3;

/// 狙い: what one side would play if the other passed.
pub(crate) struct Aim {
    /// The position after the pass.
    pub(crate) passed: Position,
    pub(crate) line: Line,
}

/// What hangs over a position.
#[derive(Default)]
pub(super) struct Threats {
    pub(super) gravest: Option<Threat>,
    /// The other side's aim, whether or not it can be named. None is looked for beside a mate.
    pub(super) aim: Option<Aim>,
}

/// The mate, threatmate or brinkmate in `position`.
pub(crate) fn find_mating_threat(
    prover: &mut Prover,
    position: &Position,
    request: Request,
) -> Option<Threat> {
    let mover = position.turn();
    if let Some(line) = prover.mate_line(position, request) {
        return Some(Threat::proved(ThreatKind::Mate, mover, line));
    }
    // A side that is in check cannot pass.
    let Some(passed) = position.after_pass() else {
        let line = prover.mated_line(position, request)?;
        return Some(Threat::proved(ThreatKind::Mate, !mover, line));
    };
    let line = prover.mate_line(&passed, request)?;
    let threatmate = Threat::proved(ThreatKind::Threatmate, !mover, line);
    Some(match examine_defences(prover, position, request) {
        Defences::None => Threat { kind: ThreatKind::Brinkmate, ..threatmate },
        Defences::OnlyChecks => Threat { only_checks: true, ..threatmate },
        Defences::Possible => threatmate,
    })
}

/// The other side's aim, if a pass would cost the side to move enough of its `win_rate`.
pub(super) fn find_aim(
    analyst: &mut dyn Analyst,
    position: &Position,
    win_rate: WinRate,
    request: Request,
) -> Result<Option<Aim>, Error> {
    if request.playouts() == 0 {
        return Ok(None);
    }
    let Some(passed) = position.after_pass() else { return Ok(None) };
    let best = analyst.assess(&passed, request.divided_by(4))?.lines.into_iter().next();
    // The two rates are of opposite sides, so their logits cancel if the pass changes nothing.
    let gains = |line: &Line| line.score.win_rate().logit() + win_rate.logit() >= MIN_AIM_LOGITS;
    let Some(line) = best.filter(gains) else { return Ok(None) };
    let line = firm(analyst, &passed, &line, 1, request.divided_by(2))?;
    Ok(Some(Aim { passed, line }))
}

/// For `position`, whose side to move has `win_rate`.
pub(super) fn find_threats(
    analyst: &mut dyn Analyst,
    position: &Position,
    win_rate: WinRate,
    request: Request,
) -> Result<Threats, Error> {
    if let Some(threat) = find_mating_threat(analyst.prover(), position, request) {
        return Ok(Threats { gravest: Some(threat), aim: None });
    }
    request.fail_if_stopped()?;
    let aim = find_aim(analyst, position, win_rate, request)?;
    let gravest = aim.as_ref().and_then(|aim| Threat::of_aim(&aim.passed, &aim.line));
    Ok(Threats { gravest, aim })
}
