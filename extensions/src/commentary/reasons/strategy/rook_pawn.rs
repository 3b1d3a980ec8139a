//! 飛車先: the pawn in front of the rook advances on the enemy's.

use shogi::{Color, PieceType};

use super::counting::Count;
use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{ahead_of, attacks_from, file_for, rank_for, squares_of};
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "rook_pawn",
    weight: 19,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos",
            line: "2g2f",
            english: "advances the rook's pawn to prepare an attack on that file",
            japanese: "飛車先の歩を伸ばして、2筋の攻めを準備します",
        },
        Example::Fires {
            position: "startpos moves 2g2f 3c3d",
            line: "2f2e",
            english: "advances the rook's pawn, ready to exchange it on 24",
            japanese: "飛車先の歩を伸ばして、２四での歩交換を見せます",
        },
        Example::Silent { position: "startpos", line: "4g4f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, mover, to) = (&evidence.after, evidence.mover, evidence.mv.to_sq());
    let from = origin(evidence.mv)?;
    let rook = squares_of(after, mover, PieceType::ROOK)
        .find(|&rook| rook.file() == to.file() && attacks_from(after, rook).test(from))?;
    let front = ahead_of(mover, to)?;
    let is_advance = evidence.piece == PieceType::PAWN
        && rank_for(mover, to) >= 5
        && rank_for(mover, rook) > rank_for(mover, to)
        && after.piece_on(front).is_none();
    if !is_advance || !is_calm(evidence) {
        return None;
    }
    let reason = if Count::on(after, front, mover).breaks_through {
        Reason::new(
            evidence,
            format!("advances the rook's pawn, ready to exchange it on {}", EN.square(front)),
            format!("飛車先の歩を伸ばして、{}での歩交換を見せます", JA.square(front)),
        )
    } else {
        Reason::new(
            evidence,
            "advances the rook's pawn to prepare an attack on that file",
            format!("飛車先の歩を伸ばして、{}筋の攻めを準備します", file_for(Color::Black, to)),
        )
    };
    Some(reason.pointing_at([rook]))
}
