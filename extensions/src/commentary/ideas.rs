//! What commentary would find in a move, by the names of its concepts and without the words.

use engine::Line;
use shogi::{Color, Move, Position};

use super::contrast::{Mistake, cause_of};
use super::reasons::find_reasons;
use super::threat::{Threat, ThreatKind};
use super::threat_search::find_aim;
use crate::Error;
use crate::analysis::{Analyst, Request};
use crate::concepts::achievement::{before_gift, forcing_plies};
use crate::concepts::gain::MaterialGain;

/// The ideas around one move of a game.
pub(crate) struct Ideas {
    /// The first move of what the opponent threatened.
    pub(crate) threat: Option<Move>,
    /// The concepts of the best move.
    pub(crate) of_best: Vec<&'static str>,
    /// What would make the move played a mistake.
    pub(crate) cause: Option<&'static str>,
    /// The pawns' worth that the mover wins by force, or loses, after the best move and after the move played.
    pub(crate) material: [i32; 2],
}

/// What the side to move wins early in `line`. It is negative if the other side does.
fn material(position: &Position, line: &[Move]) -> i32 {
    let won_by = |side: Color| {
        let line = before_gift(position, line, !side);
        MaterialGain::along(position, line, side)
            .filter(|gain| gain.plies <= forcing_plies(position, line, !side))
            .map_or(0, |gain| gain.net)
    };
    won_by(position.turn()) - won_by(!position.turn())
}

impl Ideas {
    /// `mating_threat` is the one in `position`, which has been looked for already.
    pub(crate) fn find(
        analyst: &mut dyn Analyst,
        position: &Position,
        [best, played]: [&Line; 2],
        mating_threat: Option<&Threat>,
        request: Request,
    ) -> Result<Self, Error> {
        let threat = match mating_threat {
            Some(threat) => Some(threat.clone()),
            None => find_aim(analyst, position, best.score.win_rate(), request)?
                .and_then(|aim| Threat::of_aim(&aim.passed, &aim.line)),
        };
        // The concepts that need a search of their own would take several times as long as the rest.
        let reasons =
            find_reasons(analyst, position, best, threat.as_ref(), request.with_playouts(0))?;
        let threatened =
            threat.as_ref().filter(|it| it.kind != ThreatKind::Mate).map(|it| &it.line[..]);
        Ok(Self {
            threat: threatened.map(|line| line[0]),
            of_best: reasons.iter().map(|reason| reason.concept).collect(),
            cause: cause_of(&Mistake { position, played, best, threatened }),
            material: [best, played].map(|line| material(position, &line.moves)),
        })
    }
}

#[test]
fn material_is_counted_for_the_mover_and_a_promotion_is_none() {
    for (position, line, expected) in [
        ("startpos moves 7g7f 3c3d 7i6h", "2b8h+ 6i5h", 8),
        ("startpos moves 7g7f 3c3d", "7i6h 2b8h+ 6i5h", -8),
        ("startpos moves 7g7f 3c3d", "8h2b+ 3a2b", 0),
        ("k8/9/9/4P4/9/9/9/9/K8 b - 1", "5d5c+ 9a9b", 0),
    ] {
        let moves = Vec::from_iter(line.split(' ').filter_map(Move::from_usi));
        assert_eq!(material(&Position::parse(position).unwrap(), &moves), expected, "{line}");
    }
}
