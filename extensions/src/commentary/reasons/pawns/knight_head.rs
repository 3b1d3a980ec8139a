//! 桂頭攻め: a pawn attacks the head of a knight, which cannot take it or step back.

use shogi::{Piece, PieceType, Square};

use super::contact::{faced_piece, is_free_pawn_drop, is_free_pawn_push};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::{ahead, is_hanging};
use crate::concepts::board::{attacker_count, rank_for};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "knight_head",
    weight: 48,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/6n2/6p2/9/6P2/9/9/K8 b P 1",
            line: "3f3e",
            english: "attacks the head of the knight on 33",
            japanese: "３三の桂を狙う桂頭攻めです",
        },
        Example::Fires {
            position: "k8/9/6n2/9/9/9/9/9/K8 b P 1",
            line: "P*3d",
            english: "attacks the head of the knight on 33",
            japanese: "３三の桂を狙う桂頭攻めです",
        },
        // The silver guards the knight's head.
        Example::Silent { position: "k8/9/5sn2/9/9/9/9/9/K8 b P 1", line: "P*3d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !is_free_pawn_drop(evidence) && !is_free_pawn_push(evidence) {
        return None;
    }
    let faced = faced_piece(evidence)?;
    let knight = match faced.kind {
        PieceType::KNIGHT if !is_hanging(&evidence.after, evidence.mv.to_sq()) => faced.square,
        PieceType::PAWN => knight_behind(evidence, faced.square)?,
        _ => return None,
    };
    // The name is for a knight that has jumped once.
    if rank_for(evidence.mover, knight) != 3 {
        return None;
    }
    let reason = Reason::new(
        evidence,
        format!("attacks the head of the knight on {}", EN.square(knight)),
        format!("{}の桂を狙う桂頭攻めです", JA.square(knight)),
    );
    Some(reason.called("an attack on the knight's head", "桂頭攻め").pointing_at([knight]))
}

/// The enemy knight whose head only the enemy pawn on `pawn` covers.
fn knight_behind(evidence: &Evidence, pawn: Square) -> Option<Square> {
    let (after, opponent) = (&evidence.after, !evidence.mover);
    let knight = ahead(pawn, evidence.mover)?;
    let is_knight = after.piece_on(knight) == Some(Piece::from_parts(opponent, PieceType::KNIGHT));
    let count = |color| attacker_count(after, pawn, color);
    (is_knight && count(opponent) < count(evidence.mover)).then_some(knight)
}
