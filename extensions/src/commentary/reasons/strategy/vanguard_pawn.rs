//! 位: a pawn takes the middle rank, and holds the enemy's pawn back.

use shogi::{Color, PieceType};

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::{attacks_from, file_for, kind_on, rank_for, square_at, squares_of};
use crate::concepts::material::origin;
use crate::language::JA;

pub(super) const CONCEPT: Concept = Concept {
    name: "vanguard_pawn",
    weight: 22,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 5g5f 3c3d 2h5h 8c8d",
            line: "5f5e",
            english: "takes a vanguard on file 5, which cramps the opponent",
            japanese: "5筋の位を取って、後手の駒組みを制限します",
        },
        // The pawns meet, so it starts a fight.
        Example::Silent { position: "startpos moves 5g5f 5c5d 2h5h 8c8d", line: "5f5e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, mover, to) = (&evidence.after, evidence.mover, evidence.mv.to_sq());
    let file = file_for(mover, to);
    let is_vanguard = evidence.piece == PieceType::PAWN
        && rank_for(mover, to) == 5
        && (3..=7).contains(&file)
        && after.piece_on(square_at(mover, file, 4)).is_none()
        && kind_on(after, !mover, square_at(mover, file, 3)) == Some(PieceType::PAWN);
    // A pawn that leaves its bishop's diagonal is pushed to open it.
    let from = origin(evidence.mv)?;
    let opens_bishop = squares_of(after, mover, PieceType::BISHOP)
        .any(|bishop| attacks_from(after, bishop).test(from));
    if !is_vanguard
        || opens_bishop
        || !is_calm(evidence)
        || Phase::of(evidence.position) != Phase::Opening
    {
        return None;
    }
    let file = file_for(Color::Black, to);
    Some(Reason::new(
        evidence,
        format!("takes a vanguard on file {file}, which cramps the opponent"),
        format!("{file}筋の位を取って、{}の駒組みを制限します", JA.side(!mover)),
    ))
}
