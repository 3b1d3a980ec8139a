//! 拠点: the move places a pawn that will support drops near the enemy king.

use shogi::PieceType;

use super::footholds::foothold_target;
use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::king_safety::pieces_in_hand;
use crate::concepts::material::attackers;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "foothold",
    weight: 42,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "6k2/6g2/9/9/5P3/9/9/9/K8 b S 60",
            line: "4e4d",
            english: "makes a foothold on 44, for a drop on 43",
            japanese: "４四に拠点を作り、４三への打ち込みを見せます",
        },
        // The silver just takes it.
        Example::Silent { position: "6k2/6g2/6s2/9/5P3/9/9/9/K8 b S 60", line: "4e4d" },
        // There is nothing to drop.
        Example::Silent { position: "6k2/6g2/9/9/5P3/9/9/9/K8 b - 60", line: "4e4d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, mover, to) = (&evidence.after, evidence.mover, evidence.mv.to_sq());
    let target = foothold_target(after, mover, to)?;
    let is_held_by_pawn =
        attackers(after, target, !mover, after.occupied()).any(|(_, kind)| kind == PieceType::PAWN);
    if !evidence.is_quiet()
        || !is_safe(evidence)
        || is_held_by_pawn
        || pieces_in_hand(after, mover) == 0
    {
        return None;
    }
    let reason = Reason::new(
        evidence,
        format!("makes a foothold on {}, for a drop on {}", EN.square(to), EN.square(target)),
        format!("{}に拠点を作り、{}への打ち込みを見せます", JA.square(to), JA.square(target)),
    );
    Some(reason.called("a pawn that makes a foothold", "拠点作り").pointing_at([target]))
}
