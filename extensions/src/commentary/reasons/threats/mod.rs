//! Threats, and the answers to them.

mod attack_and_defence;
mod counter_threatmate;
mod counterattack;
mod defence;
mod mate;
mod mate_defence;
mod new_threat;
mod rescue;
mod rook_pawn_defence;
mod tempo;
mod threatmate;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] = &[
    attack_and_defence::CONCEPT,
    counter_threatmate::CONCEPT,
    counterattack::CONCEPT,
    defence::CONCEPT,
    mate::CONCEPT,
    mate_defence::CONCEPT,
    new_threat::CONCEPT,
    rescue::CONCEPT,
    rook_pawn_defence::CONCEPT,
    tempo::CONCEPT,
    threatmate::CONCEPT,
];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
