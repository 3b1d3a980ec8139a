//! The move gives the opponent a kind of piece that it lacked, and the refutation drops it.

use shogi::PieceType;

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::language::{EN, JA};

pub(super) const CAUSE: Cause = Cause {
    name: "hands_over_piece",
    weight: 75,
    needs_harm: true,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "8h2b+ 3a2b 5i6h B*4e",
            best: "2g2f",
            threatened: "",
            says: Some(("hands over a bishop", "角を渡すのが痛手です")),
        },
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "8h2b+ 3a2b 5i6h 5a4b",
            best: "2g2f",
            threatened: "",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    let kind = mistake.after().captured_by(mistake.reply()?)?.demote();
    let lacked = mistake.position.in_hand(!mistake.mover(), kind) == 0;
    if !mistake.is_taken() || !lacked || kind == PieceType::PAWN {
        return None;
    }
    let drop = mistake
        .played
        .moves
        .iter()
        .skip(3)
        .step_by(2)
        .take(2)
        .find(|mv| mv.dropped_piece() == Some(kind))?;
    Some(FoundCause::new(
        format!("hands over a {}", EN.piece(kind)),
        format!("{}を渡すのが痛手です", JA.piece(kind)),
        &[drop.to_sq()],
    ))
}
