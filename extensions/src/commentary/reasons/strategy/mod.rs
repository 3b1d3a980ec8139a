//! Castles, openings, and the slow ideas of attack and activity.

mod castle;
mod development;
mod rook_strategy;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] =
    &[castle::CONCEPT, development::CONCEPT, rook_strategy::CONCEPT];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
