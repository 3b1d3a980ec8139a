//! 田楽刺し: a safe lance attacks a piece that has another behind it.

use shogi::{Move, PieceType, Position};

use super::board::{Placed, attacks_behind, can_be_traded, is_prize, pieces_on};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::attacks_from;
use crate::concepts::gain::{pieces_in_english, pieces_in_japanese};

pub(super) const CONCEPT: Concept = Concept {
    name: "skewer",
    weight: 78,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/4r4/4b4/9/9/9/9/9/K8 b L 1",
            line: "L*5f",
            english: "skewers the bishop and the rook",
            japanese: "角と飛車を田楽刺しにします",
        },
        Example::Silent { position: "k8/4p4/4b4/9/9/9/9/9/K8 b L 1", line: "L*5f" },
        // The rook takes the lance.
        Example::Silent { position: "k8/4b4/4r4/9/9/9/9/9/K8 b L 1", line: "L*5f" },
    ],
};

/// The front piece and the one behind it, if the legal move `mv` skewers them.
pub(super) fn skewered_by(position: &Position, mv: Move) -> Option<[Placed; 2]> {
    if position.mover_of(mv) != PieceType::LANCE || mv.is_promotion() {
        return None;
    }
    let (after, square, opponent) = (position.after(mv), mv.to_sq(), !position.turn());
    let front = pieces_on(&after, attacks_from(&after, square), opponent).next()?;
    let rear = pieces_on(&after, attacks_behind(&after, square, front.square), opponent).next()?;
    let was_skewered = !mv.is_drop() && position.captured_by(mv).is_none();
    let holds = is_prize(front.kind) && is_prize(rear.kind) && !can_be_traded(&after, square);
    (holds && !was_skewered).then_some([front, rear])
}

fn find(evidence: &Evidence) -> Option<Reason> {
    let skewered = skewered_by(evidence.position, evidence.mv)?;
    if evidence.is_taken() {
        return None;
    }
    let kinds = skewered.map(|it| it.kind);
    let reason = Reason::new(
        evidence,
        format!("skewers {}", pieces_in_english(&kinds, "the")),
        format!("{}を田楽刺しにします", pieces_in_japanese(&kinds)),
    );
    Some(reason.called("a skewer", "田楽刺し").pointing_at(skewered.map(|it| it.square)))
}
