//! Checks a proof by playing it against every defence, with the rules library as the referee.

use std::collections::HashMap;

use shogi::{HAND_KINDS, Piece, Position, Square};

use super::{Budget, Problem, Solver, Verdict};

/// For each board, the attacker's hands with which it has been seen to mate.
type Verified = HashMap<Vec<(u8, i8)>, Vec<[u32; 7]>>;

/// Returns how many of the attacker's positions were played through.
pub fn replay(solver: &mut Solver, position: &Position, plies: u16) -> Result<usize, String> {
    let mut verified = Verified::new();
    attack(solver, &mut position.clone(), plies, &mut verified)?;
    Ok(verified.values().map(Vec::len).sum())
}

fn attack(
    solver: &mut Solver,
    position: &mut Position,
    plies: u16,
    verified: &mut Verified,
) -> Result<(), String> {
    let cell = |(square, piece): (Square, Piece)| (square.to_index() as u8, piece.raw());
    let board: Vec<_> = position.pieces().map(cell).collect();
    let hand = HAND_KINDS.map(|kind| position.in_hand(position.turn(), kind));
    let has_at_least =
        |known: &[u32; 7]| known.iter().zip(hand).all(|(&needed, held)| held >= needed);
    if verified.get(&board).is_some_and(|hands| hands.iter().any(has_at_least)) {
        return Ok(());
    }
    let problem = Problem::new(position).ok_or("no king")?;
    let Verdict::Mate(mate) = solver.prove_within(&problem, plies, Budget::nodes(20_000_000))
    else {
        return Err(format!("no mate within {plies} in {position:?}"));
    };
    if mate.plies > plies || !position.is_legal(mate.first) || !position.gives_check(mate.first) {
        return Err(format!("{mate:?} is no legal check within {plies} in {position:?}"));
    }
    position.play(mate.first);
    for defence in position.legal_moves().to_vec() {
        position.play(defence);
        attack(solver, position, mate.plies.saturating_sub(2), verified)?;
        position.undo();
    }
    position.undo();
    verified.entry(board).or_default().push(hand);
    Ok(())
}
