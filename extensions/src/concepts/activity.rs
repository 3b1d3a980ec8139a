//! 駒の働き: how much the pieces on the board do.

use shogi::{Color, PieceType, Position, Square};

use super::board::{attacks_from, is_general, is_major, pieces_of, rank_for};

/// A rook or a bishop with no more squares than this is shut in.
const MAX_SHUT_IN_SQUARES: u32 = 2;
/// A gold or a silver at least this far from both kings takes no part in their fight.
const MIN_IDLE_DISTANCE: i8 = 4;

/// How many squares the piece on `square` can move to, pins aside.
pub(crate) fn mobility(position: &Position, square: Square) -> u32 {
    let Some(piece) = position.piece_on(square) else { return 0 };
    attacks_from(position, square).and_not(position.occupied_by(piece.color())).count()
}

/// 遊び駒: a rook or a bishop that is shut in, or a gold or a silver that is far from both kings and
/// has no enemy piece near it. Before the fight begins, that is no fault.
pub(crate) fn is_idle(position: &Position, square: Square) -> bool {
    let Some(piece) = position.piece_on(square) else { return false };
    let (color, kind) = (piece.color(), piece.piece_type());
    let attacked = attacks_from(position, square);
    if attacked.intersects(position.occupied_by(!color)) {
        return false;
    }
    let is_far_from_king =
        |color| position.king(color).is_some_and(|king| king.distance(square) >= MIN_IDLE_DISTANCE);
    if matches!(kind, PieceType::ROOK | PieceType::BISHOP) {
        let backs_an_attacker = (attacked & position.occupied_by(color))
            .iter()
            .any(|front| rank_for(color, front) <= 6);
        return mobility(position, square) <= MAX_SHUT_IN_SQUARES && !backs_an_attacker;
    }
    is_general(kind)
        && Color::iter().all(is_far_from_king)
        && pieces_of(position, !color).all(|(enemy, _)| enemy.distance(square) > 2)
}

/// The mobility of the rooks and bishops, the promoted pieces and the pieces that have advanced on the
/// enemy king, less the idle pieces. The unit is one square of mobility.
pub(crate) fn activity(position: &Position, color: Color) -> f32 {
    let mut total = 0.0;
    for (square, kind) in pieces_of(position, color) {
        let is_near_enemy_king =
            position.king(!color).is_some_and(|king| king.distance(square) <= 3);
        if is_major(kind) {
            total += mobility(position, square) as f32;
        }
        if kind != kind.demote() {
            total += if is_major(kind) || is_near_enemy_king { 3.0 } else { 1.0 };
        } else if is_near_enemy_king && !matches!(kind, PieceType::PAWN | PieceType::KING) {
            total += 2.0;
        }
        if is_idle(position, square) {
            total -= 3.0;
        }
    }
    // Mobility would otherwise favour a rook or a bishop on the board over one that can go anywhere.
    let held =
        position.in_hand(color, PieceType::ROOK) + position.in_hand(color, PieceType::BISHOP);
    total + 9.0 * held as f32
}

#[test]
fn a_shut_in_bishop_and_a_stranded_silver_are_idle() {
    let idle = |sfen: &str| {
        let position = Position::parse(sfen).unwrap();
        let squares = pieces_of(&position, Color::Black).map(|(square, _)| square);
        squares.filter(|&it| is_idle(&position, it)).map(Square::to_usi).collect::<Vec<_>>()
    };
    assert_eq!(idle("startpos"), ["8h"]);
    assert_eq!(idle("startpos moves 7g7f"), [""; 0]);
    assert_eq!(idle("1k7/9/9/9/9/9/8S/1KG6/9 b - 1"), ["1g"]);
}
