//! 拠点: a pawn that supports drops into the enemy camp, near the king.

use shogi::{Color, PieceType, Position, Square};

use crate::concepts::board::{ahead_of, kind_on, rank_for};

/// From the pawn to the enemy king.
const MAX_KING_DISTANCE: i8 = 3;

/// If `color` has a foothold on `pawn`, the empty square in front of it.
pub(super) fn foothold_target(position: &Position, color: Color, pawn: Square) -> Option<Square> {
    let target = ahead_of(color, pawn)?;
    let is_foothold = kind_on(position, color, pawn) == Some(PieceType::PAWN)
        && matches!(rank_for(color, pawn), 3 | 4)
        && position.king(!color)?.distance(pawn) <= MAX_KING_DISTANCE
        && position.piece_on(target).is_none();
    is_foothold.then_some(target)
}
