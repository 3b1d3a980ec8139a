//! The steps of explaining a position. The most useful come first, in case the time runs out.

use std::time::Instant;

use shogi::{Move, Position};

use super::appraisal::Appraisal;
use super::explanation::Explanation;
use super::objection::Objection;
use super::race::race;
use super::selection::select;
use super::standing::game_over;
use super::threat_search::{Threats, find_threats};
use super::tree_search::grow_tree;
use crate::Error;
use crate::analysis::{Analyst, Assessment, Network, Request};
use crate::error::unless_stopped;
use crate::saliency::{self, Recipe};

/// Which parts of an explanation are wanted.
#[derive(Debug, Clone, Copy, Default)]
pub struct Parts {
    /// The network's own opinion.
    pub network: bool,
    /// A saliency map.
    pub saliency: Option<Recipe>,
    /// The threat.
    pub threat: bool,
    /// The commented tree.
    pub tree: bool,
    /// The tree stops growing then. The other parts are finished.
    pub tree_deadline: Option<Instant>,
    /// The sentences.
    pub sentences: bool,
    /// Every reason for the best move and for the move in question, and the balance.
    pub reasons: bool,
    /// A legal move to answer "why not this one?" for.
    pub question: Option<Move>,
}

/// Explains `position`, whose own search is `known` or is made now with the request's playouts.
/// The other searches get shares of those, and together take about six times as many. With no
/// playouts, only the solver and the network are asked.
///
/// # Errors
/// The backend or the judge failed, or the model cannot give the map asked for.
pub fn explain(
    analyst: &mut dyn Analyst,
    network: &Network,
    position: &Position,
    known: Option<Assessment>,
    parts: Parts,
    request: Request,
) -> Result<Explanation, Error> {
    let saliency = match parts.saliency {
        Some(recipe) => unless_stopped(saliency::map(network, position, recipe, request))?,
        None => None,
    };
    let assessment = match known {
        Some(assessment) => assessment,
        None if request.playouts() == 0 => Assessment::unsearched(),
        None => analyst.assess_so_far(position, request)?,
    };
    let objection = match parts.question {
        Some(mv) => {
            unless_stopped(Objection::to_asked_move(analyst, position, &assessment, mv, request))?
        }
        None => None,
    };
    let opinion = if parts.network { Some(network.opinion(position)?) } else { None };
    let commented = comment_on(analyst, network, position, assessment, objection, parts, request)?;
    Ok(Explanation { opinion, saliency, ..commented })
}

/// Finds the threat, the sentences and the tree of a position that has been searched.
pub(crate) fn comment_on(
    analyst: &mut dyn Analyst,
    network: &Network,
    position: &Position,
    mut assessment: Assessment,
    mut objection: Option<Objection>,
    parts: Parts,
    request: Request,
) -> Result<Explanation, Error> {
    // 1. What is threatened?
    let is_appraised = parts.sentences || parts.reasons;
    let mut threat_search = None;
    if parts.threat || is_appraised {
        threat_search =
            unless_stopped(find_threats(analyst, position, assessment.win_rate(), request))?;
    }
    let no_threats = Threats::default();
    let threats = threat_search.as_ref().unwrap_or(&no_threats);
    if let Some(threat) = &threats.gravest {
        threat.put_mate_first(position, &mut assessment);
    }

    // 2. If no other move is in question, is there a natural one that fails?
    if objection.is_none() && (parts.sentences || parts.tree) && request.playouts() > 0 {
        let tempting =
            Objection::to_tempting_move(analyst, network, position, &assessment, request);
        objection = unless_stopped(tempting)?.flatten();
    }

    // 3. Why is the best move best, and the other one worse?
    let mut appraisal = None;
    if is_appraised && let Some(best) = assessment.lines.first() {
        appraisal =
            Some(Appraisal::of(analyst, position, best, objection.as_ref(), threats, request)?);
    }

    // 4. Which lines would a commentator show?
    let mut tree = None;
    if parts.tree {
        let (objection, deadline) = (objection.as_ref(), parts.tree_deadline);
        tree =
            Some(grow_tree(analyst, network, position, &assessment, objection, deadline, request)?);
    }

    // 5. Which of all that is put into words?
    let sentences = match &appraisal {
        _ if !parts.sentences => Vec::new(),
        Some(appraisal) => {
            let race = race(analyst.prover(), position, threats, request);
            select(
                position,
                &assessment,
                threats.gravest.as_ref(),
                race,
                appraisal,
                objection.as_ref(),
            )
        }
        None => vec![game_over(position, assessment.score)],
    };
    let reasons = parts.reasons.then(|| appraisal.map(Appraisal::into_reasons).unwrap_or_default());
    Ok(Explanation {
        position: position.clone(),
        judge: analyst.name(),
        assessment,
        opinion: None,
        saliency: None,
        threat: if parts.threat { threat_search.map(|threats| threats.gravest) } else { None },
        tree,
        objection,
        reasons,
        sentences,
    })
}
