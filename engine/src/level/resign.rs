//! When a person would resign.

use mate::{Budget, Problem, Solver, Verdict};
use shogi::{HAND_KINDS, PieceType, Position};

use crate::{Score, WinRate};

/// A level that sees no mate this long plays on to the end, as beginners do.
const MIN_MATE_PLIES: u16 = 3;
const NODES_PER_EVASION: u64 = 2_000;
/// With so few points, of the 27 that each side starts with, and such a win rate, it is over.
const HOPELESS_POINTS: u32 = 9;
const HOPELESS_RATE: WinRate = WinRate::new(0.02);

/// The score with which the side to move gives up, if it does. It sees mates of `mate_plies`.
pub(super) fn resignation(
    solver: &mut Solver,
    position: &Position,
    rate: WinRate,
    mate_plies: u16,
) -> Option<Score> {
    if mate_plies < MIN_MATE_PLIES {
        return None;
    }
    // A handicap's giver starts with little, and is there to be mated.
    if rate < HOPELESS_RATE && points(position) <= HOPELESS_POINTS && !position.is_handicap() {
        return Some(Score::WinRate(rate));
    }
    if !position.in_check() {
        return None;
    }
    let mut longest = 0;
    for &evasion in position.legal_moves().iter() {
        let problem = Problem::new(&position.after(evasion))?;
        let budget = Budget::nodes(NODES_PER_EVASION);
        // The last few moves are left to the winner, who may yet go wrong.
        let Verdict::Mate(mate) = solver.prove_within(&problem, mate_plies - 2, budget) else {
            return None;
        };
        longest = longest.max(mate.plies);
    }
    Some(Score::Loss(longest + 1))
}

/// The side to move's pieces: 5 for a rook or a bishop, and 1 for each other but the king.
fn points(position: &Position) -> u32 {
    let worth = |kind: PieceType| match kind.demote() {
        PieceType::ROOK | PieceType::BISHOP => 5,
        PieceType::KING => 0,
        _ => 1,
    };
    let own = position.pieces().filter(|(_, piece)| piece.color() == position.turn());
    let held = HAND_KINDS.map(|kind| worth(kind) * position.in_hand(position.turn(), kind));
    own.map(|(_, piece)| worth(piece.piece_type())).chain(held).sum()
}
