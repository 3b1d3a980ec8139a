//! A safe rook or bishop pins a piece to its king. A lance that does so is a skewer.

use super::board::{attacks_behind, can_be_traded, pieces_on};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacks_from, is_major};
use crate::concepts::material::is_notable;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "pin",
    weight: 40,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8k/7g1/9/9/9/9/9/9/K8 b B 1",
            line: "B*5e",
            english: "pins the gold on 22 to the king",
            japanese: "後手玉を間接的ににらんで、２二の金を釘付けにします",
        },
        Example::Silent { position: "8k/7p1/9/9/9/9/9/9/K8 b B 1", line: "B*5e" },
        Example::Silent { position: "8k/7g1/9/4p4/9/9/9/9/K8 b B 1", line: "B*5e" },
        // The gold was pinned already.
        Example::Silent { position: "8k/7g1/9/9/4B4/9/9/9/K8 b - 1", line: "5e6f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square, opponent) = (&evidence.after, evidence.mv.to_sq(), !evidence.mover);
    if !is_major(evidence.piece) || !evidence.is_quiet() || can_be_traded(after, square) {
        return None;
    }
    let king = after.king(opponent)?;
    let pinned = pieces_on(after, attacks_from(after, square), opponent)
        .find(|shield| attacks_behind(after, square, shield.square).test(king))?;
    if !is_notable(pinned.kind) || evidence.position.king_blockers(opponent).test(pinned.square) {
        return None;
    }
    let reason = Reason::new(
        evidence,
        format!("pins the {} on {} to the king", EN.piece(pinned.kind), EN.square(pinned.square)),
        format!(
            "{}玉を間接的ににらんで、{}の{}を釘付けにします",
            JA.side(opponent),
            JA.square(pinned.square),
            JA.piece(pinned.kind)
        ),
    );
    Some(reason.pointing_at([pinned.square, king]))
}
