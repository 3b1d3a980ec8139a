//! Illegal moves, and the rule that each breaks.

use crate::{Bitboard, Move, Piece, PieceType, Position, attacks, coordinates};

/// An illegal move in a record.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Foul {
    /// The rule that it breaks.
    pub kind: FoulKind,
    /// The move, as KIF writes it.
    pub written: String,
    /// Its line in the file.
    pub line: usize,
}

/// The rule that an illegal move breaks.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(rename = "foul_kind")]
#[non_exhaustive]
pub enum FoulKind {
    /// 二歩.
    TwoPawns,
    /// 打ち歩詰め.
    PawnDropMate,
    /// 王手放置: the king can be captured afterwards.
    KingInCheck,
    /// 行き所のない駒: the piece could never move again.
    DeadPiece,
    /// There is no such piece, or it cannot move or promote so.
    Impossible,
}

impl FoulKind {
    /// Its name in JSON, such as `two_pawns`.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Its name in English.
    pub fn english(self) -> &'static str {
        match self {
            Self::TwoPawns => "two pawns on a file",
            Self::PawnDropMate => "mate by a dropped pawn",
            Self::KingInCheck => "the king is left in check",
            Self::DeadPiece => "the piece could never move again",
            Self::Impossible => "no piece can move so",
        }
    }

    /// Its name in Japanese.
    pub fn japanese(self) -> &'static str {
        match self {
            Self::TwoPawns => "二歩",
            Self::PawnDropMate => "打ち歩詰め",
            Self::KingInCheck => "王手放置",
            Self::DeadPiece => "行き所のない駒",
            Self::Impossible => "指せない手",
        }
    }
}

/// The rule that the illegal move `mv` breaks.
pub(super) fn diagnose(position: &Position, mv: Move) -> FoulKind {
    let Some(piece) = piece_able_to_make(position, mv) else { return FoulKind::Impossible };
    let to = mv.to_sq();
    let drops_pawn = mv.dropped_piece() == Some(PieceType::PAWN);
    let file_has_one =
        || position.pieces().any(|(at, other)| other == piece && at.file() == to.file());
    if !mv.is_promotion() && !attacks(piece, to, Bitboard::EMPTY).any() {
        FoulKind::DeadPiece
    } else if drops_pawn && file_has_one() {
        FoulKind::TwoPawns
    } else if drops_pawn && !position.in_check() {
        FoulKind::PawnDropMate
    } else {
        FoulKind::KingInCheck
    }
}

/// The piece that makes `mv`, if the side to move has it and it can move, promote or be dropped so.
fn piece_able_to_make(position: &Position, mv: Move) -> Option<Piece> {
    let color = position.turn();
    let to = mv.to_sq();
    if let Some(kind) = mv.dropped_piece() {
        let can_drop = position.in_hand(color, kind) > 0 && position.piece_on(to).is_none();
        return can_drop.then_some(Piece::from_parts(color, kind));
    }
    let from = mv.from_sq();
    let piece = position.piece_on(from)?;
    let in_zone = |square| {
        let (_, rank) = coordinates(square, color);
        rank <= 3
    };
    let may_promote =
        piece.piece_type().promote() != piece.piece_type() && (in_zone(to) || in_zone(from));
    let can_move = piece.color() == color
        && attacks(piece, from, position.occupied()).test(to)
        && !position.occupied_by(color).test(to)
        && (may_promote || !mv.is_promotion());
    can_move.then_some(piece)
}
