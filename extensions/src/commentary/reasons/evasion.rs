//! The move answers a check.

#[cfg(test)]
use super::concept::Example;
use super::concept::{Concept, Reason};
use super::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    weight: 55,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k3r4/9/9/9/9/9/9/9/4K4 b - 1",
            line: "5i4h 9a8b",
            english: "meeting the check, and then K-82",
            japanese: "王手を受けて△８二玉と進みます",
        },
        Example::Silent { position: "k2r5/9/9/9/9/9/9/9/4K4 b - 1", line: "5i4h 9a8b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !evidence.position.in_check() {
        return None;
    }
    let replies = evidence.quoted_replies()?;
    Some(Reason::new(
        evidence,
        format!("meeting the check, and then {}", replies.english),
        format!("王手を受けて{}と進みます", replies.japanese),
    ))
}
