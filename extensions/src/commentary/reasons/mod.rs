//! Why a move is good. Each concept has one file, with its test, its weight, its words in both
//! languages, and examples that must and must not fire. To add one, write its file in the folder
//! where it belongs, and name it in that folder's list.

mod concept;
mod evidence;
#[cfg(test)]
mod examples;
mod mention;

mod material;
mod pawns;
mod strategy;
mod tactics;
mod threats;

use std::cmp::Reverse;

use engine::Line;
use shogi::Position;

use super::threat::Threat;
use crate::Error;
use crate::analysis::{Analyst, Request};
use concept::Concept;
pub(crate) use concept::Reason;
use evidence::Evidence;
pub(crate) use mention::worth_mentioning;

const FOLDERS: [&[Concept]; 5] =
    [threats::CONCEPTS, material::CONCEPTS, pawns::CONCEPTS, tactics::CONCEPTS, strategy::CONCEPTS];

/// Every reason for the first move of `line`, weightiest first. `threat` is the one in `position`.
pub(crate) fn find_reasons(
    analyst: &mut dyn Analyst,
    position: &Position,
    line: &Line,
    threat: Option<&Threat>,
    request: Request,
) -> Result<Vec<Reason>, Error> {
    let evidence = Evidence::gather(analyst, position, line, threat, request);
    let mut reasons = Vec::new();
    for (family, concepts) in FOLDERS.into_iter().enumerate() {
        let found = concepts.iter().filter_map(|concept| concept.reason_in(&evidence));
        reasons.extend(found.map(|reason| Reason { family: Some(family), ..reason }));
    }
    evidence.finish()?;
    reasons.sort_by_key(|reason| Reverse(reason.weight));
    Ok(reasons)
}

#[test]
fn no_two_concepts_have_one_name() {
    let mut names: Vec<_> = FOLDERS.into_iter().flatten().map(|concept| concept.name).collect();
    names.sort_unstable();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}
