//! Counting the attackers and the defenders of a square.

use shogi::{Color, PieceType, Position, Square};

use crate::concepts::board::kind_on;
use crate::concepts::material::{attackers, exchange_gain};

/// The pieces that bear on one square. A rook, a bishop or a lance behind one of its own side's
/// counts too.
pub(super) struct Count {
    pub(super) attacking: Vec<Square>,
    pub(super) defending: Vec<Square>,
    /// The attackers are more, and win the piece there or can push a pawn there against a pawn.
    pub(super) breaks_through: bool,
}

impl Count {
    pub(super) fn on(position: &Position, square: Square, attacker: Color) -> Self {
        let attacking = bearing_on(position, square, attacker);
        let defending = bearing_on(position, square, !attacker);
        let has_pawn = |squares: &[Square], color| {
            squares.iter().any(|&from| kind_on(position, color, from) == Some(PieceType::PAWN))
        };
        let can_start = match position.piece_on(square) {
            Some(piece) if piece.piece_type() == PieceType::KING => false,
            Some(_) => exchange_gain(position, square, attacker) > 0,
            None => has_pawn(&attacking, attacker) && has_pawn(&defending, !attacker),
        };
        let breaks_through = can_start && attacking.len() > defending.len();
        Self { attacking, defending, breaks_through }
    }
}

fn bearing_on(position: &Position, square: Square, color: Color) -> Vec<Square> {
    let mut occupied = position.occupied();
    let mut found = Vec::new();
    loop {
        let Some((from, _)) = attackers(position, square, color, occupied).next() else {
            return found;
        };
        occupied.clear(from);
        found.push(from);
    }
}
