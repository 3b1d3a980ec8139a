//! 駒組み: the attacking silver or knight comes out beside its rook.

use shogi::PieceType;

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::{attacks_from, file_for, rank_for, squares_of};
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "attacker_development",
    weight: 18,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/9/9/9/6S2/7R1/K8 b - 20",
            line: "3g3f",
            english: "brings the silver up to attack with the rook",
            japanese: "攻めの銀を繰り出して、飛車と協力させます",
        },
        Example::Fires {
            position: "k8/9/9/9/9/9/9/7R1/K6N1 b - 20",
            line: "2i3g",
            english: "develops the knight, ready to join the attack on 45",
            japanese: "桂を跳ねて、４五から攻めに使えるようにします",
        },
        // The knight belongs to the castle.
        Example::Silent { position: "k8/9/9/9/9/9/9/3R3K1/7N1 b - 20", line: "2i3g" },
    ],
};

/// A piece nearer to its king than this belongs to the castle.
const MIN_KING_DISTANCE: i8 = 3;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, mover, to) = (&evidence.after, evidence.mover, evidence.mv.to_sq());
    let (from, rank) = (origin(evidence.mv)?, rank_for(mover, to));
    let rook = squares_of(after, mover, PieceType::ROOK).find(|&rook| {
        file_for(mover, rook).abs_diff(file_for(mover, to)) <= 2 && rank_for(mover, rook) >= 6
    })?;
    let comes_out =
        rank < rank_for(mover, from) && after.king(mover)?.distance(to) >= MIN_KING_DISTANCE;
    if !comes_out || !is_calm(evidence) || Phase::of(evidence.position) == Phase::Endgame {
        return None;
    }
    match evidence.piece {
        PieceType::SILVER if matches!(rank, 5 | 6) => {
            let reason = Reason::new(
                evidence,
                "brings the silver up to attack with the rook",
                "攻めの銀を繰り出して、飛車と協力させます",
            );
            Some(reason.pointing_at([rook]))
        }
        PieceType::KNIGHT if rank == 7 => {
            let free = attacks_from(after, to).and_not(after.occupied_by(mover));
            let next = free.iter().min_by_key(|&next| file_for(mover, next).abs_diff(5))?;
            let reason = Reason::new(
                evidence,
                format!("develops the knight, ready to join the attack on {}", EN.square(next)),
                format!("桂を跳ねて、{}から攻めに使えるようにします", JA.square(next)),
            );
            Some(reason.pointing_at([next]))
        }
        _ => None,
    }
}
