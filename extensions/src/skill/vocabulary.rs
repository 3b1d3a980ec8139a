//! The constants that a clause may name. Files of rules store these numbers, so they cannot change.

use shogi::PieceType;

/// A kind is a number. The mover's fourteen kinds of piece come first, in [`PieceType`]'s order,
/// and then three groups of them. The enemy's kinds are the same, with [`KINDS_PER_SIDE`] added.
pub(super) const PIECE_KINDS: u8 = 14;
/// The group of 小駒.
pub(super) const MINOR_PIECE: u8 = 14;
/// The group of 大駒. As in the paper, it includes the king.
pub(super) const MAJOR_PIECE: u8 = 15;
/// The group of all the mover's pieces.
pub(super) const ANY_PIECE: u8 = 16;
pub(super) const KINDS_PER_SIDE: u8 = 17;
pub(super) const ANY_ENEMY_PIECE: u8 = KINDS_PER_SIDE + ANY_PIECE;

/// A line is a number too: 0 to 8 for files or ranks 1 to 9, and from here the board's three thirds.
pub(super) const FIRST_THIRD: u8 = 9;
pub(super) const LINES: u8 = 12;

/// A clause may say that a piece is within this many squares of a king.
pub(super) const KING_DISTANCES: [u8; 3] = [1, 2, 4];
/// A clause may say that a move's number is at most one of these, or above it.
pub(super) const STAGES: [u16; 3] = [20, 40, 70];

/// The number of a kind of piece.
pub(super) fn kind_of(piece_type: PieceType, is_enemy: bool) -> u8 {
    u8::from(is_enemy) * KINDS_PER_SIDE + piece_type.to_index() as u8 - 1
}

/// The type of a `kind` that is not a group.
pub(super) fn piece_type_of(kind: u8) -> PieceType {
    PieceType::new((kind % KINDS_PER_SIDE + 1) as i8)
}

/// A `kind` that is not a group, followed by the groups that it is in.
pub(super) fn kind_and_groups(kind: u8) -> [u8; 3] {
    let side_offset = kind - kind % KINDS_PER_SIDE;
    let piece_type = piece_type_of(kind);
    let is_major = piece_type == PieceType::KING
        || matches!(piece_type.demote(), PieceType::ROOK | PieceType::BISHOP);
    let size = if is_major { MAJOR_PIECE } else { MINOR_PIECE };
    [kind, side_offset + size, side_offset + ANY_PIECE]
}
