//! 紐を付ける: the move protects a piece that was loose, and was attacked or open to a drop.

use shogi::{Color, PieceType, Position};

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacker_count, attacks_from, is_general, pieces_of, rank_for};
use crate::concepts::material::{exchange_gain, is_notable};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "protection",
    weight: 33,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k4r3/9/9/9/9/5S3/9/9/K8 b P 40",
            line: "P*4g",
            english: "protects the loose silver on 46",
            japanese: "浮いていた４六の銀に紐を付けます",
        },
        // Nothing can get at the silver.
        Example::Silent { position: "k8/9/9/9/9/5S3/9/9/K8 b P 40", line: "P*4g" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover, to) =
        (evidence.position, &evidence.after, evidence.mover, evidence.mv.to_sq());
    if !is_calm(evidence) || loose_generals(after, mover) > loose_generals(position, mover) {
        return None;
    }
    let fears_a_drop = [PieceType::ROOK, PieceType::BISHOP]
        .into_iter()
        .any(|kind| position.in_hand(!mover, kind) > 0);
    let (square, kind) = pieces_of(after, mover).find(|&(square, kind)| {
        let is_exposed = attacker_count(after, square, !mover) > 0
            || fears_a_drop
                && is_general(kind)
                && rank_for(mover, square) >= 6
                && is_general(evidence.piece);
        is_notable(kind)
            && kind != PieceType::KING
            && is_exposed
            && attacks_from(after, to).test(square)
            && position.piece_on(square).is_some()
            && attacker_count(position, square, mover) == 0
            && exchange_gain(after, square, !mover) == 0
    })?;
    let reason = Reason::new(
        evidence,
        format!("protects the loose {} on {}", EN.piece(kind), EN.square(square)),
        format!("浮いていた{}の{}に紐を付けます", JA.square(square), JA.piece(kind)),
    );
    Some(reason.pointing_at([square]))
}

fn loose_generals(position: &Position, color: Color) -> usize {
    let is_loose = |square| attacker_count(position, square, color) == 0;
    pieces_of(position, color)
        .filter(|&(square, kind)| is_general(kind) && is_loose(square))
        .count()
}
