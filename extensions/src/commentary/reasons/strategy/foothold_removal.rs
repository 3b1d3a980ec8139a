//! 拠点: the move takes the enemy pawn that supported drops near its king.

use super::footholds::foothold_target;
use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::king_safety::pieces_in_hand;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "foothold_removal",
    weight: 45,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/9/9/5p3/6S2/6G2/6K2 b s 60",
            line: "3g4f",
            english: "removes the foothold on 46",
            japanese: "攻めの拠点になる４六の歩を払います",
        },
        // The pawn is far from the king.
        Example::Silent { position: "k8/9/9/9/9/1p7/2S6/6G2/6K2 b s 60", line: "7g8f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, opponent, to) = (evidence.position, !evidence.mover, evidence.mv.to_sq());
    let target = foothold_target(position, opponent, to)?;
    // A pawn that is taken as soon as it arrives was an offer, and never a foothold.
    let has_just_come = position.last_move().is_some_and(|last| last.to_sq() == to);
    if has_just_come
        || !evidence.is_quiet()
        || !is_safe(evidence)
        || pieces_in_hand(position, opponent) == 0
    {
        return None;
    }
    let reason = Reason::new(
        evidence,
        format!("removes the foothold on {}", EN.square(to)),
        format!("攻めの拠点になる{}の歩を払います", JA.square(to)),
    );
    Some(reason.pointing_at([target]))
}
