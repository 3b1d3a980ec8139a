//! Winning and trading material.

mod capture;
mod line_gain;
mod recapture;
mod taking;
mod trade;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] =
    &[capture::CONCEPT, line_gain::CONCEPT, recapture::CONCEPT, taking::CONCEPT, trade::CONCEPT];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
