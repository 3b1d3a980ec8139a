//! The tesuji of the other pieces.

// What the concepts below share with each other, and with the pawns' tesuji.
pub(super) mod board;
pub(super) mod displacement;
pub(super) mod follow_up;
pub(super) mod offer;

mod belly_silver;
mod discovered_attack;
mod early_escape;
mod exchange_sacrifice;
mod fork;
mod invading_drop;
mod pin;
mod sacrifice;
mod sending_off;
mod skewer;
mod trap;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] = &[
    discovered_attack::CONCEPT,
    fork::CONCEPT,
    sending_off::CONCEPT,
    skewer::CONCEPT,
    trap::CONCEPT,
    exchange_sacrifice::CONCEPT,
    sacrifice::CONCEPT,
    belly_silver::CONCEPT,
    early_escape::CONCEPT,
    invading_drop::CONCEPT,
    pin::CONCEPT,
];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
