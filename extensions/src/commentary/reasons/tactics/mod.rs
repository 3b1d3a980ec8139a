//! The tesuji of the other pieces.

mod fork;
mod pin;
mod sacrifice;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] = &[fork::CONCEPT, pin::CONCEPT, sacrifice::CONCEPT];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
