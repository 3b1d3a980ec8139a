//! 拠点: a piece is dropped into the enemy camp in front of a pawn that supports it.

use super::footholds::foothold_target;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::ahead_of;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "foothold_drop",
    weight: 52,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "6k2/6g2/9/5P3/9/9/9/9/K8 b S 60",
            line: "S*4c",
            english: "drops the silver in, supported by the foothold on 44",
            japanese: "４四の歩を拠点に、銀を打ち込みます",
        },
        Example::Silent { position: "6k2/6g2/9/5P3/9/9/9/9/K8 b S 60", line: "S*5c" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, mover, to) = (evidence.position, evidence.mover, evidence.mv.to_sq());
    if !evidence.mv.is_drop() || position.in_check() {
        return None;
    }
    let pawn =
        ahead_of(!mover, to).filter(|&pawn| foothold_target(position, mover, pawn) == Some(to))?;
    let reason = Reason::new(
        evidence,
        format!(
            "drops the {} in, supported by the foothold on {}",
            EN.piece(evidence.piece),
            EN.square(pawn)
        ),
        format!("{}の歩を拠点に、{}を打ち込みます", JA.square(pawn), JA.piece(evidence.piece)),
    );
    Some(reason.called("a drop supported by a foothold", "打ち込み").pointing_at([pawn]))
}
