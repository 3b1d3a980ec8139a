//! Small questions about the board that several concepts ask.

use shogi::{Bitboard, Color, Piece, PieceType, Position, Square, attacks, coordinates};

use super::material::attackers;

/// The square with this file and rank, on the board turned so that `color` sits where Black does.
pub(crate) fn square_at(color: Color, file: usize, rank: usize) -> Square {
    let square = Square::from_index((file - 1) * 9 + rank - 1);
    if color == Color::Black { square } else { square.flip() }
}

/// From 1, on the right hand of `color`, to 9.
pub(crate) fn file_for(color: Color, square: Square) -> usize {
    coordinates(square, color).0
}

/// From 1, the furthest from `color`, to 9.
pub(crate) fn rank_for(color: Color, square: Square) -> usize {
    coordinates(square, color).1
}

/// The pieces that `color` has on the board.
pub(crate) fn pieces_of(
    position: &Position,
    color: Color,
) -> impl Iterator<Item = (Square, PieceType)> {
    let own = position.pieces().filter(move |(_, piece)| piece.color() == color);
    own.map(|(square, piece)| (square, piece.piece_type()))
}

/// Where `color` has pieces of this kind.
pub(crate) fn squares_of(
    position: &Position,
    color: Color,
    kind: PieceType,
) -> impl Iterator<Item = Square> {
    pieces_of(position, color).filter(move |&(_, found)| found == kind).map(|(square, _)| square)
}

/// The kind of the piece on `square`, if it is one of `color`'s.
pub(crate) fn kind_on(position: &Position, color: Color, square: Square) -> Option<PieceType> {
    position.piece_on(square).filter(|piece| piece.color() == color).map(Piece::piece_type)
}

/// The squares that the piece on `square` attacks or protects; none if it is empty.
pub(crate) fn attacks_from(position: &Position, square: Square) -> Bitboard {
    let piece = position.piece_on(square);
    piece.map_or(Bitboard::EMPTY, |piece| attacks(piece, square, position.occupied()))
}

/// How many pieces of `color` attack or protect `square` directly.
pub(crate) fn attacker_count(position: &Position, square: Square, color: Color) -> usize {
    attackers(position, square, color, position.occupied()).count()
}

/// The squares next to `square`.
pub(crate) fn neighbours(square: Square) -> Bitboard {
    attacks(Piece::from_parts(Color::Black, PieceType::KING), square, Bitboard::EMPTY)
}

/// 大駒: a rook or a bishop, promoted or not.
pub(crate) fn is_major(kind: PieceType) -> bool {
    matches!(kind.demote(), PieceType::ROOK | PieceType::BISHOP)
}

/// 金駒: a gold or a silver.
pub(crate) fn is_general(kind: PieceType) -> bool {
    matches!(kind, PieceType::GOLD | PieceType::SILVER)
}

/// The square in front of `square` as `color` sees it, unless that is off the board.
pub(crate) fn ahead_of(color: Color, square: Square) -> Option<Square> {
    let (file, rank) = coordinates(square, color);
    (rank > 1).then(|| square_at(color, file, rank - 1))
}
