//! 端歩: the edge pawn beside the castle gives the king a way out.

use shogi::PieceType;

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacker_count, file_for, rank_for};
use crate::concepts::material::origin;

pub(super) const CONCEPT: Concept = Concept {
    name: "king_room",
    weight: 20,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f 7a7b 2f2e",
            line: "9c9d",
            english: "pushes the edge pawn to give the king a way out",
            japanese: "玉側の端歩を突いて、逃げ道を広げます",
        },
        // The king is on the other wing.
        Example::Silent {
            position: "startpos moves 7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f 7a7b 2f2e",
            line: "1c1d",
        },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, mover, to) = (evidence.position, evidence.mover, evidence.mv.to_sq());
    let (from, king) = (origin(evidence.mv)?, position.king(mover)?);
    let is_edge_pawn = evidence.piece == PieceType::PAWN
        && matches!(file_for(mover, to), 1 | 9)
        && rank_for(mover, to) == 6;
    // A king in the corner cannot use the square.
    let is_in_reach = king.distance(from) <= 2 && file_for(mover, king) != file_for(mover, to);
    if !is_edge_pawn
        || !is_in_reach
        || !is_calm(evidence)
        || attacker_count(&evidence.after, from, !mover) > 0
    {
        return None;
    }
    let reason = Reason::new(
        evidence,
        "pushes the edge pawn to give the king a way out",
        "玉側の端歩を突いて、逃げ道を広げます",
    );
    Some(reason.pointing_at([from, king]))
}
