//! What pieces are worth, and who wins an exchange on one square.

use shogi::{Bitboard, Color, Move, PieceType, Position, Square, attacks};

/// The least material that is worth a sentence: a lance.
pub(crate) const MIN_NOTABLE: i32 = 3;

/// In pawns.
pub(crate) fn worth(kind: PieceType) -> i32 {
    match kind {
        PieceType::PAWN => 1,
        PieceType::PRO_PAWN => 2,
        PieceType::LANCE => 3,
        PieceType::KNIGHT | PieceType::PRO_LANCE => 4,
        PieceType::SILVER | PieceType::PRO_KNIGHT => 5,
        PieceType::GOLD | PieceType::PRO_SILVER => 6,
        PieceType::BISHOP => 8,
        PieceType::ROOK | PieceType::HORSE => 10,
        PieceType::DRAGON => 12,
        _ => 100,
    }
}

/// Whether winning or losing such a piece is worth a sentence.
pub(crate) fn is_notable(kind: PieceType) -> bool {
    worth(kind) >= MIN_NOTABLE
}

/// Where `mv` comes from, unless it is a drop.
pub(crate) fn origin(mv: Move) -> Option<Square> {
    (!mv.is_drop()).then(|| mv.from_sq())
}

/// The pieces of `color` among `occupied` that attack `target`.
pub(crate) fn attackers(
    position: &Position,
    target: Square,
    color: Color,
    occupied: Bitboard,
) -> impl Iterator<Item = (Square, PieceType)> {
    let own = (position.occupied_by(color) & occupied).iter();
    own.filter_map(move |from| {
        let piece = position.piece_on(from)?;
        attacks(piece, from, occupied).test(target).then_some((from, piece.piece_type()))
    })
}

/// What `color` gains by starting an exchange on `target`, or 0 if it had better not. Each side
/// captures with its cheapest piece first. Pins are not considered.
pub(crate) fn exchange_gain(position: &Position, target: Square, color: Color) -> i32 {
    match position.piece_on(target) {
        Some(piece) if piece.color() != color => {
            gain_by_capturing(position, target, color, position.occupied(), piece.piece_type())
        }
        _ => 0,
    }
}

/// One step of an exchange. `victim` now stands on `target`, and the pieces that have captured
/// so far are missing from `occupied`.
fn gain_by_capturing(
    position: &Position,
    target: Square,
    color: Color,
    mut occupied: Bitboard,
    victim: PieceType,
) -> i32 {
    let cheapest =
        attackers(position, target, color, occupied).min_by_key(|(_, kind)| worth(*kind));
    let Some((from, capturer)) = cheapest else { return 0 };
    occupied.clear(from);
    (worth(victim) - gain_by_capturing(position, target, !color, occupied, capturer)).max(0)
}

/// What the legal move `mv` captures, less what the exchange that follows costs.
pub(crate) fn immediate_gain(position: &Position, mv: Move) -> i32 {
    position.captured_by(mv).map_or(0, worth)
        - exchange_gain(&position.after(mv), mv.to_sq(), !position.turn())
}

/// Whether `mv` captures the piece that has just captured.
pub(crate) fn is_recapture(position: &Position, mv: Move) -> bool {
    let Some(last) = position.last_move() else { return false };
    if last.to_sq() != mv.to_sq() {
        return false;
    }
    let mut before = position.clone();
    before.undo();
    before.captured_by(last).is_some()
}

#[test]
fn an_exchange_counts_every_recapture() {
    let target = Square::from_usi("5e").unwrap();
    for (sfen, gain) in [
        ("k8/9/9/9/4s4/9/9/4R4/K8 b - 1", 5),
        ("k8/9/9/4p4/4s4/9/9/4R4/K8 b - 1", 0),
        ("k8/9/9/4p4/4s4/4P4/9/9/K8 b - 1", 4),
        // The rook takes part once the pawn has left the file.
        ("k8/9/9/4p4/4s4/4P4/9/4R4/K8 b - 1", 5),
    ] {
        let position = Position::parse(sfen).unwrap();
        assert_eq!(exchange_gain(&position, target, Color::Black), gain, "{sfen}");
        assert_eq!(exchange_gain(&position, target, Color::White), 0, "{sfen}");
    }
}
