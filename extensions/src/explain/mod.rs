//! Explaining one position: its threat, its commented tree, and the sentences that matter.

mod develop;
mod ending;
pub(crate) mod json;
mod objection;
mod purpose;
mod remark;
mod threat;
mod tree;
mod words;

#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use shogi::{Move, Position};

use crate::formation::Formation;
use crate::network::Opinion;
use crate::saliency::{Map, Recipe};
use crate::tactics::is_recapture;
use crate::{Assessment, Desk, Error, Phase, if_time};
pub(crate) use objection::{AS_GOOD, Objection, Role};
pub(crate) use remark::{Basis, Remark};
pub(crate) use threat::{Threat, ThreatKind};
pub(crate) use tree::{Branch, Source};

const MOST_SENTENCES: usize = 3;

/// Which parts are wanted.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Request {
    /// Playouts for the position itself. The other searches get shares of it, and together
    /// take about three times as many. With none, only proofs and the network are asked.
    pub nodes: u64,
    /// The network's own opinion.
    pub network: bool,
    /// A saliency map.
    pub saliency: Option<Recipe>,
    /// The threat.
    pub threat: bool,
    /// The commented tree.
    pub tree: bool,
    /// The sentences.
    pub sentences: bool,
    /// A legal move to answer "why not this one?" for.
    pub question: Option<Move>,
    /// The tree stops growing once everything has taken this long. The other parts are finished.
    pub patience: Option<Duration>,
}

/// What was found. A part that the time did not allow is missing.
#[derive(Debug, Clone)]
pub struct Explanation {
    pub(crate) position: Position,
    pub(crate) judge: String,
    pub(crate) assessment: Assessment,
    pub(crate) opinion: Option<Opinion>,
    pub(crate) saliency: Option<Map>,
    /// `Some(None)` says that there is none.
    pub(crate) threat: Option<Option<Threat>>,
    pub(crate) tree: Option<Vec<Branch>>,
    pub(crate) objection: Option<Objection>,
    pub(crate) remarks: Vec<Remark>,
}

impl Desk {
    /// Explains `position`, whose own search is `known` or is made now.
    ///
    /// # Errors
    /// The backend or the judge failed, or the model cannot give the map asked for.
    pub fn explain(
        &mut self,
        position: &Position,
        request: &Request,
        known: Option<Assessment>,
    ) -> Result<Explanation, Error> {
        let started = Instant::now();
        let saliency = request
            .saliency
            .map(|recipe| if_time(self.saliency(position, recipe)))
            .transpose()?
            .flatten();
        let assessment = match known {
            Some(assessment) => assessment,
            None if request.nodes == 0 => Assessment::unsearched(),
            None => self.assess_anyway(position, request.nodes)?,
        };
        let objection = match request.question {
            Some(mv) => {
                let tried = if_time(self.try_move(position, mv, request.nodes))?;
                tried.map(|line| {
                    self.object(position, &assessment, line, Role::Asked, request.nodes)
                })
            }
            None => None,
        };
        let patience = request.patience.map(|time| time.saturating_sub(started.elapsed()));
        Ok(Explanation {
            opinion: request.network.then(|| self.network.opinion(position)).transpose()?,
            saliency,
            ..self.elaborate(position, &Request { patience, ..*request }, assessment, objection)?
        })
    }

    /// The threat, sentences and tree, the most useful first in case the time runs out.
    pub(crate) fn elaborate(
        &mut self,
        position: &Position,
        request: &Request,
        mut assessment: Assessment,
        mut objection: Option<Objection>,
    ) -> Result<Explanation, Error> {
        let (nodes, until) = (request.nodes, request.patience.map(|time| Instant::now() + time));
        let wanted = request.threat || request.sentences;
        let threat =
            if wanted { if_time(self.threat(position, assessment.score, nodes))? } else { None };
        let found = threat.clone().flatten();
        found.iter().for_each(|threat| threat.overrule(position, &mut assessment));
        let best = match assessment.lines.first() {
            Some(best) if request.sentences => {
                Some(self.purpose(position, best, found.as_ref(), nodes)?)
            }
            _ => None,
        };
        if objection.is_none() && (request.sentences || request.tree) && nodes > 0 {
            objection = if_time(self.temptation(position, &assessment, nodes))?.flatten();
        }
        let tree = request
            .tree
            .then(|| self.tree(position, &assessment, objection.as_ref(), nodes, until))
            .transpose()?;
        let remarks = if request.sentences {
            choose(position, &assessment, found, best, objection.clone())
        } else {
            Vec::new()
        };
        let (position, judge, threat) =
            (position.clone(), self.judge(), threat.filter(|_| request.threat));
        Ok(Explanation {
            position,
            judge,
            assessment,
            opinion: None,
            saliency: None,
            threat,
            tree,
            objection,
            remarks,
        })
    }
}

/// The few facts that matter, in the order in which they are told.
fn choose(
    position: &Position,
    assessment: &Assessment,
    threat: Option<Threat>,
    best: Option<purpose::Best>,
    objection: Option<Objection>,
) -> Vec<Remark> {
    let Some(best) = best else { return vec![Remark::Over(assessment.score)] };
    let role = objection.as_ref().map(|objection| objection.role);
    let formation = if Phase::of(position) < Phase::Endgame {
        Formation::of(position)
    } else {
        Formation::default()
    };
    let standing =
        Remark::Standing { score: assessment.score, visits: assessment.visits(), formation };
    // In the middle of an exchange, "if you do not take back" goes without saying.
    let threat = threat.filter(|threat| {
        threat.kind != ThreatKind::Material || !is_recapture(position, best.line.moves[0])
    });
    let kind = threat.as_ref().map(|threat| threat.kind);
    let (threat, objection) = (threat.map(Remark::Threat), objection.map(Remark::Objection));
    let best = Some(Remark::Best { best, instead: role == Some(Role::Played) });
    // Each with its rank: the highest ranks go when there are too many.
    let mut ranked = match (kind, role) {
        (Some(ThreatKind::Mate), _) => vec![(0, threat), (0, objection)],
        (Some(ThreatKind::Material), Some(Role::Played)) => vec![(0, objection), (0, best)],
        (_, Some(Role::Played)) => vec![(0, threat), (0, objection), (0, best)],
        (Some(ThreatKind::Brinkmate), _) => vec![(0, threat), (0, objection)],
        (Some(ThreatKind::Threatmate), Some(Role::Asked)) => {
            vec![(0, threat), (0, best), (0, objection)]
        }
        (Some(ThreatKind::Threatmate), _) => {
            vec![(0, Some(standing)), (0, threat), (0, best), (1, objection)]
        }
        _ => vec![(0, Some(standing)), (1, threat), (0, best), (0, objection)],
    };
    ranked.retain(|(_, remark)| remark.is_some());
    if ranked.len() > MOST_SENTENCES {
        ranked.retain(|(rank, _)| *rank == 0);
    }
    ranked.into_iter().filter_map(|(_, remark)| remark).collect()
}
