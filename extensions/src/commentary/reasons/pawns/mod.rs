//! 歩の手筋: the tesuji of pawns.

// What the concepts below share.
mod contact;

mod anchor_pawn;
mod dangling_pawn;
mod focal_pawn;
mod joining_pawn;
mod knight_head;
mod meeting_pawn;
mod pawn_exchange;
mod promoting_pawn_sacrifice;
mod pushed_pawn_sacrifice;
mod striking_pawn;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] = &[
    focal_pawn::CONCEPT,
    striking_pawn::CONCEPT,
    joining_pawn::CONCEPT,
    promoting_pawn_sacrifice::CONCEPT,
    dangling_pawn::CONCEPT,
    anchor_pawn::CONCEPT,
    knight_head::CONCEPT,
    meeting_pawn::CONCEPT,
    pushed_pawn_sacrifice::CONCEPT,
    pawn_exchange::CONCEPT,
];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
