//! Choosing the few sentences that matter, and their order.

use shogi::Position;

use super::appraisal::Appraisal;
use super::best_move::best_move;
use super::objection::Objection;
use super::sentence::Sentence;
use super::standing::standing;
use super::threat::{Threat, ThreatKind};
use crate::analysis::Assessment;
use crate::concepts::material::is_recapture;

/// At most four sentences on a position that has a move to play.
pub(super) fn select(
    position: &Position,
    assessment: &Assessment,
    threat: Option<&Threat>,
    race: Option<Sentence>,
    appraisal: &Appraisal,
    objection: Option<&Objection>,
) -> Vec<Sentence> {
    // In the middle of an exchange, "if you do not take back" goes without saying.
    let threat = threat
        .filter(|threat| threat.is_proved() || !is_recapture(position, appraisal.best.moves[0]));
    let kind = threat.map(|threat| threat.kind);
    let other = objection.and_then(|objection| objection.sentence(position, appraisal));
    let is_past = other.is_some() && objection.is_some_and(|objection| objection.role.is_past());
    let is_lost = objection.is_some_and(Objection::is_already_lost) && other.is_some();

    let standing = Some(standing(position, assessment));
    let threat = threat.map(|threat| threat.sentence(position));
    let best = Some(best_move(position, appraisal, is_past));
    let chosen = match (kind, is_past) {
        (Some(ThreatKind::Mate | ThreatKind::Brinkmate), _) => vec![threat, other],
        (Some(ThreatKind::Threatmate), _) if is_lost => vec![threat, other],
        _ if is_lost => vec![other],
        (Some(ThreatKind::Threatmate), true) => vec![threat, race, other, best],
        (Some(ThreatKind::Threatmate), _) => vec![threat, race, best, other],
        // A mistake's own sentence tells the threat if that is what matters.
        (_, true) => vec![race, other, best],
        _ => vec![standing, race.or(threat), best, other],
    };
    chosen.into_iter().flatten().collect()
}
