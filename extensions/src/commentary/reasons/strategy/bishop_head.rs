//! 角頭: the move guards the square in front of the bishop, at which the enemy rook aims.

use shogi::PieceType;

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{
    ahead_of, attacker_count, attacks_from, is_general, rank_for, squares_of,
};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "bishop_head",
    weight: 37,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 2g2f 8c8d 2f2e 8d8e",
            line: "6i7h",
            english: "guards 87, the bishop's head, against the rook",
            japanese: "飛車に狙われている角頭の８七を守ります",
        },
        Example::Silent { position: "startpos moves 2g2f 3c3d", line: "6i7h" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    if !is_general(evidence.piece) || !is_calm(evidence) {
        return None;
    }
    let bishop =
        squares_of(after, mover, PieceType::BISHOP).find(|&square| rank_for(mover, square) >= 7)?;
    let head = ahead_of(mover, bishop)?;
    let on_its_file =
        |kind| squares_of(after, !mover, kind).find(|square| square.file() == head.file());
    let rook = on_its_file(PieceType::ROOK)
        .filter(|&rook| rank_for(mover, rook) < rank_for(mover, head))?;
    let is_pawn_near = on_its_file(PieceType::PAWN).is_none_or(|pawn| pawn.distance(head) <= 2);
    let is_newly_guarded = attacker_count(position, head, mover) == 0
        && attacks_from(after, evidence.mv.to_sq()).test(head);
    if !is_pawn_near || !is_newly_guarded {
        return None;
    }
    let reason = Reason::new(
        evidence,
        format!("guards {}, the bishop's head, against the rook", EN.square(head)),
        format!("飛車に狙われている角頭の{}を守ります", JA.square(head)),
    );
    Some(reason.pointing_at([head, bishop, rook]))
}
