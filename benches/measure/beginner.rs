//! A scripted beginner, who takes free pieces, keeps their own from being taken for nothing, sees
//! a mate in one, and otherwise pushes something towards the other king.

use shogi::{Move, PieceType, Position};

fn worth(kind: PieceType) -> i32 {
    match kind.demote() {
        PieceType::PAWN => 1,
        PieceType::LANCE | PieceType::KNIGHT => 3,
        PieceType::SILVER | PieceType::GOLD => 5,
        _ => 9,
    }
}

/// What the side to move gains by its best capture, if it is simply taken back where it can be.
fn best_capture(position: &mut Position) -> i32 {
    let mut best = 0;
    for &mv in position.legal_moves().iter() {
        let Some(victim) = position.captured_by(mv) else { continue };
        let capturer = position.mover_of(mv);
        position.play(mv);
        let is_defended = position.legal_moves().iter().any(|reply| reply.to_sq() == mv.to_sq());
        position.undo();
        best = best.max(worth(victim) - if is_defended { worth(capturer) } else { 0 });
    }
    best
}

/// `None` if it is mated.
pub fn beginners_move(position: &Position, rng: &mut fastrand::Rng) -> Option<Move> {
    let target = position.king(!position.turn())?;
    let mut board = position.clone();
    let appeal = |mv: &&Move| {
        let (mv, kind) = (**mv, position.mover_of(**mv));
        let captured = position.captured_by(mv).map_or(0, worth) + i32::from(mv.is_promotion());
        board.play(mv);
        let gain =
            if board.legal_moves().is_empty() { 100 } else { captured - best_capture(&mut board) };
        let repeats = board.is_repeated();
        board.undo();
        let approach =
            if kind == PieceType::KING { 0 } else { 8 - target.distance(mv.to_sq()) as i32 };
        20 * (gain - i32::from(repeats)) + approach + rng.i32(0..6)
    };
    position.legal_moves().iter().max_by_key(appeal).copied()
}
