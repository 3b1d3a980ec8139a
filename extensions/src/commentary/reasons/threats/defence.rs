//! 受け: after the move, what the opponent threatened no longer works. A search shows it.

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    name: "defence",
    weight: 68,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 7i6h 1c1d",
            line: "6i7h",
            english: "meets the threat to win a bishop with Bx88+",
            japanese: "△８八角成から角を取る狙いを受けています",
        },
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h 1c1d", line: "9g9f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if evidence.threat_still_works()? || evidence.captured.is_some() {
        return None;
    }
    let threat = evidence.threat_before?;
    let (mv, aim) = (
        quote::moves(&threat.origin(evidence.position), &threat.line[..1]),
        threat.achievement.as_ref()?.as_aim(),
    );
    let reason = Reason::new(
        evidence,
        format!("meets the threat to {} with {}", aim.english, mv.english),
        format!("{}から{}狙いを受けています", mv.japanese, aim.japanese),
    );
    Some(
        reason
            .defensive()
            .shown_by(evidence.threat_carried_out().unwrap_or(&[]))
            .pointing_at([threat.line[0].to_sq()]),
    )
}
