//! What commentary would find in a move, by the names of its concepts and without the words.

use engine::Line;
use shogi::{Move, Position};

use super::contrast::{Mistake, cause_of};
use super::reasons::find_reasons;
use super::threat::{Threat, ThreatKind};
use super::threat_search::find_aim;
use crate::Error;
use crate::analysis::{Analyst, Request};

/// The ideas around one move of a game.
pub(crate) struct Ideas {
    /// The first move of what the opponent threatened.
    pub(crate) threat: Option<Move>,
    /// The concepts of the best move.
    pub(crate) of_best: Vec<&'static str>,
    /// What would make the move played a mistake.
    pub(crate) cause: Option<&'static str>,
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
        })
    }
}
