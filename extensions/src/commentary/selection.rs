//! Choosing the few sentences that matter, and their order.

use shogi::Position;

use super::best_move::BestMove;
use super::objection::{Objection, Role};
use super::sentence::Sentence;
use super::standing::standing;
use super::threat::{Threat, ThreatKind};
use crate::analysis::Assessment;
use crate::concepts::material::is_recapture;

/// At most three sentences on a position that has a `best` move.
pub(super) fn select(
    position: &Position,
    assessment: &Assessment,
    threat: Option<&Threat>,
    best: &BestMove,
    objection: Option<&Objection>,
) -> Vec<Sentence> {
    // In the middle of an exchange, "if you do not take back" goes without saying.
    let threat =
        threat.filter(|threat| threat.is_proved() || !is_recapture(position, best.line.moves[0]));
    let kind = threat.map(|threat| threat.kind);
    let role = objection.map(|objection| objection.role);

    let standing = Some(standing(position, assessment));
    let threat = threat.map(|threat| threat.sentence(position));
    let best = Some(best.sentence(position, role == Some(Role::Played)));
    let objection = objection.map(|objection| objection.sentence(position));
    let chosen = match (kind, role) {
        (Some(ThreatKind::Mate), _) => vec![threat, objection],
        (Some(ThreatKind::Material), Some(Role::Played)) => vec![objection, best],
        (_, Some(Role::Played)) => vec![threat, objection, best],
        (Some(ThreatKind::Brinkmate), _) => vec![threat, objection],
        (Some(ThreatKind::Threatmate), Some(Role::Asked)) => vec![threat, best, objection],
        (Some(ThreatKind::Threatmate), _) | (_, None) => vec![standing, threat, best],
        (_, Some(_)) => vec![standing, best, objection],
    };
    chosen.into_iter().flatten().collect()
}
