//! A gold or a silver leaves the side of its king, and the best move keeps it there.

use shogi::PieceType;

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CAUSE: Cause = Cause {
    name: "weakens_king",
    weight: 55,
    needs_harm: false,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "k8/9/9/9/9/9/4G4/9/4K4 b s 1",
            played: "5g5f S*5g",
            best: "5i4h",
            threatened: "",
            says: Some(("takes the gold away from the king", "守りの金が玉から離れます")),
        },
        Example {
            position: "k8/9/9/9/9/9/4G4/9/4K4 b s 1",
            played: "5g5f 9a8a",
            best: "5i4h",
            threatened: "",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    /// A gold or a silver this near the king guards it.
    const GUARDING_DISTANCE: i8 = 2;
    let (mv, position) = (mistake.mv(), mistake.position);
    let (from, king, piece) = (origin(mv)?, position.king(mistake.mover())?, position.mover_of(mv));
    let distance = |square| king.distance(square);
    let leaves = distance(from) <= GUARDING_DISTANCE && distance(mv.to_sq()) > GUARDING_DISTANCE;
    let is_guard = matches!(piece, PieceType::GOLD | PieceType::SILVER);
    if !leaves || !is_guard || origin(mistake.best.moves[0]) == Some(from) {
        return None;
    }
    // It matters only if the opponent then comes at the king.
    let mut replies = mistake.played.moves.iter().skip(1).step_by(2).take(3);
    replies.find(|reply| distance(reply.to_sq()) <= GUARDING_DISTANCE)?;
    Some(FoundCause::new(
        format!("takes the {} away from the king", EN.piece(piece)),
        format!("守りの{}が玉から離れます", JA.piece(piece)),
        &[from, king],
    ))
}
