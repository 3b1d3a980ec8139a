//! 歩の手筋: the tesuji of pawns.

mod pawn_offer;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] = &[pawn_offer::CONCEPT];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
