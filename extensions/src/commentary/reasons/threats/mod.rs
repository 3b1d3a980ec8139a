//! Threats, and the answers to them.

mod mate_defence;
mod material_threat;
mod mating_attack;
mod preparation;
mod rescue;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] = &[
    mate_defence::CONCEPT,
    material_threat::CONCEPT,
    mating_attack::CONCEPT,
    preparation::CONCEPT,
    rescue::CONCEPT,
];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
