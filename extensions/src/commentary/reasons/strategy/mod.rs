//! Castles, openings, and the slow ideas of attack and activity.

// What several concepts share.
mod counting;
mod footholds;
mod moved_piece;

mod attack_on_guard;
mod attacker_development;
mod bishop_head;
mod castle;
mod castle_break;
mod castling;
mod edge_attack;
mod entering_king;
mod foothold;
mod foothold_defence;
mod foothold_drop;
mod foothold_removal;
mod guard_lure;
mod idle_piece;
mod king_room;
mod line_block;
mod line_opening;
mod loose_piece;
mod matching_numbers;
mod outnumbering;
mod protection;
mod reinforcement;
mod rook_pawn;
mod rook_shift;
mod sabaki;
mod stopping_entry;
mod strategy_choice;
mod vanguard_pawn;

use super::concept::Concept;

pub(super) const CONCEPTS: &[Concept] = &[
    attack_on_guard::CONCEPT,
    attacker_development::CONCEPT,
    bishop_head::CONCEPT,
    castle::CONCEPT,
    castle_break::CONCEPT,
    castling::CONCEPT,
    edge_attack::CONCEPT,
    entering_king::CONCEPT,
    foothold::CONCEPT,
    foothold_defence::CONCEPT,
    foothold_drop::CONCEPT,
    foothold_removal::CONCEPT,
    guard_lure::CONCEPT,
    idle_piece::CONCEPT,
    king_room::CONCEPT,
    line_block::CONCEPT,
    line_opening::CONCEPT,
    loose_piece::CONCEPT,
    matching_numbers::CONCEPT,
    outnumbering::CONCEPT,
    protection::CONCEPT,
    reinforcement::CONCEPT,
    rook_pawn::CONCEPT,
    rook_shift::CONCEPT,
    sabaki::CONCEPT,
    stopping_entry::CONCEPT,
    strategy_choice::CONCEPT,
    vanguard_pawn::CONCEPT,
];

#[test]
fn every_concept_fires_on_its_examples_and_on_no_counterexample() {
    super::examples::check_all(CONCEPTS);
}
