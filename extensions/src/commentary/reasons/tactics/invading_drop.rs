//! 打ち込み: a rook or bishop is dropped safely in the enemy camp, from where it can promote.

use shogi::{Move, Position, Square};

use super::board::can_be_traded;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacks_from, is_major, rank_for};
use crate::concepts::material::immediate_gain;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "invading_drop",
    weight: 43,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8k/9/9/9/9/9/9/9/K8 b B 1",
            line: "B*6c",
            english: "invades the enemy camp, to make a horse",
            japanese: "敵陣に角を打ち込んで、馬作りを狙います",
        },
        Example::Silent { position: "8k/9/9/9/9/9/9/9/K8 b B 1", line: "B*6d" },
        Example::Silent { position: "8k/3g5/9/9/9/9/9/9/K8 b B 1", line: "B*6c" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (piece, square) = (evidence.piece, evidence.mv.to_sq());
    let invades = evidence.mv.is_drop() && is_major(piece) && rank_for(evidence.mover, square) <= 3;
    if !invades || !evidence.is_quiet() || can_be_traded(&evidence.after, square) {
        return None;
    }
    let promotion = safe_promotion(&evidence.after.after_pass()?, square)?;
    let reason = Reason::new(
        evidence,
        format!("invades the enemy camp, to make a {}", EN.piece(piece.promote())),
        format!(
            "敵陣に{}を打ち込んで、{}作りを狙います",
            JA.piece(piece),
            JA.piece(piece.promote())
        ),
    );
    let noun = format!("a {} drop in the camp", EN.piece(piece));
    Some(reason.called(noun, "打ち込み").shown_after_pass(&[promotion]))
}

/// The safe promotion of the piece on `from` that gains most.
fn safe_promotion(position: &Position, from: Square) -> Option<Move> {
    let promotions = attacks_from(position, from).iter().map(|to| Move::promotion(from, to));
    promotions
        .filter(|&mv| position.is_legal(mv) && !can_be_traded(&position.after(mv), mv.to_sq()))
        .max_by_key(|&mv| immediate_gain(position, mv))
}
