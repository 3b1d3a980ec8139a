//! 拠点: the move covers the square on which an enemy foothold supports drops.

use shogi::PieceType;

use super::footholds::foothold_target;
use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacker_count, attacks_from, is_general, squares_of};
use crate::concepts::king_safety::pieces_in_hand;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "foothold_defence",
    weight: 47,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/9/9/5p3/9/6G2/6K2 b Ps 60",
            line: "P*4h",
            english: "covers 47 against a drop supported by the foothold on 46",
            japanese: "４六の歩を拠点にした、４七への打ち込みに備えます",
        },
        // The opponent has nothing to drop.
        Example::Silent { position: "k8/9/9/9/9/5p3/9/6G2/6K2 b P 60", line: "P*4h" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    let is_defender = evidence.piece == PieceType::PAWN || is_general(evidence.piece);
    if !is_defender || !is_calm(evidence) || pieces_in_hand(position, !mover) == 0 {
        return None;
    }
    let (pawn, target) = squares_of(after, !mover, PieceType::PAWN).find_map(|pawn| {
        let target = foothold_target(after, !mover, pawn)?;
        let is_covered = attacks_from(after, evidence.mv.to_sq()).test(target)
            && attacker_count(after, target, mover) > attacker_count(position, target, mover);
        is_covered.then_some((pawn, target))
    })?;
    let reason = Reason::new(
        evidence,
        format!(
            "covers {} against a drop supported by the foothold on {}",
            EN.square(target),
            EN.square(pawn)
        ),
        format!("{}の歩を拠点にした、{}への打ち込みに備えます", JA.square(pawn), JA.square(target)),
    );
    Some(reason.pointing_at([target, pawn]))
}
