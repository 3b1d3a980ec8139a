//! 捕獲: a cheaper piece attacks a piece that no quiet reply can save.

use shogi::Square;

use super::board::{can_be_traded, is_prize, targets_of, winning_capture};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "trap",
    weight: 70,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/9/9/9/9/1S7/b1G1K4 b G 1",
            line: "G*8i",
            english: "traps the bishop on 99",
            japanese: "９九の角を捕獲します",
        },
        // The bishop gets away.
        Example::Silent { position: "k8/9/9/9/9/9/9/9/b1G1K4 b G 1", line: "G*8i" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square) = (&evidence.after, evidence.mv.to_sq());
    if !evidence.is_quiet() || can_be_traded(after, square) {
        return None;
    }
    let replies = after.legal_moves();
    let is_trapped = |target: Square| {
        // A check by another piece only puts the capture off.
        replies.iter().all(|&reply| {
            (after.gives_check(reply) && origin(reply) != Some(target))
                || winning_capture(after, reply, target).is_some()
        })
    };
    let trapped = targets_of(after, square)
        .into_iter()
        .filter(|it| is_prize(it.kind))
        .find(|it| is_trapped(it.square))?;
    let (english, japanese) = (EN.piece(trapped.kind), JA.piece(trapped.kind));
    let reason = Reason::new(
        evidence,
        format!("traps the {english} on {}", EN.square(trapped.square)),
        format!("{}の{japanese}を捕獲します", JA.square(trapped.square)),
    );
    Some(reason.pointing_at([trapped.square]))
}
