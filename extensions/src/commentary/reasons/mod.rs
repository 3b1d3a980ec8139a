//! Why a move is good. Each concept has one file, with its test, its weight, its words in both
//! languages, and examples that must and must not fire. To add one, write its file and list it here.

mod concept;
mod evidence;
#[cfg(test)]
mod examples;

mod capture;
mod castle;
mod check;
mod combination;
mod development;
mod evasion;
mod fork;
mod mate_defence;
mod material_threat;
mod mating_attack;
mod pawn_offer;
mod pin;
mod preparation;
mod promotion;
mod recapture;
mod rescue;
mod sacrifice;
mod strategy;
mod trade;

use std::cmp::Reverse;

use engine::Line;
use shogi::Position;

use super::threat::Threat;
use crate::Error;
use crate::analysis::{Analyst, Request};
use concept::Concept;
pub(super) use concept::Reason;
use evidence::Evidence;

const CONCEPTS: &[Concept] = &[
    capture::CONCEPT,
    castle::CONCEPT,
    check::CONCEPT,
    combination::CONCEPT,
    development::CONCEPT,
    evasion::CONCEPT,
    fork::CONCEPT,
    mate_defence::CONCEPT,
    material_threat::CONCEPT,
    mating_attack::CONCEPT,
    pawn_offer::CONCEPT,
    pin::CONCEPT,
    preparation::CONCEPT,
    promotion::CONCEPT,
    recapture::CONCEPT,
    rescue::CONCEPT,
    sacrifice::CONCEPT,
    strategy::CONCEPT,
    trade::CONCEPT,
];

/// The weightiest reason for the first move of `line`. `threat` is the one in `position`.
/// Lighter concepts are not tested once one has fired, which saves their searches.
pub(super) fn weightiest_reason(
    analyst: &mut dyn Analyst,
    position: &Position,
    line: &Line,
    threat: Option<&Threat>,
    request: Request,
) -> Result<Option<Reason>, Error> {
    let Some(evidence) = Evidence::gather(analyst, position, line, threat, request) else {
        return Ok(None);
    };
    let mut concepts = Vec::from_iter(CONCEPTS);
    concepts.sort_by_key(|concept| Reverse(concept.weight));
    let reason = concepts.into_iter().find_map(|concept| (concept.find)(&evidence));
    evidence.finish()?;
    Ok(reason)
}

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    examples::check_all(CONCEPTS);
}
