//! The move gives check.

#[cfg(test)]
use super::concept::Example;
use super::concept::{Concept, Reason};
use super::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    weight: 50,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/9/9/9/9/9/9/K8 b L 1",
            line: "L*5e 5a4b",
            english: "giving check, and then K-42",
            japanese: "王手をかけて△４二玉と進めます",
        },
        Example::Silent { position: "4k4/9/9/9/9/9/9/9/K8 b L 1", line: "L*6e 5a4b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if evidence.position.in_check() || !evidence.after.in_check() {
        return None;
    }
    let replies = evidence.quoted_replies()?;
    Some(Reason::new(
        evidence,
        format!("giving check, and then {}", replies.english),
        format!("王手をかけて{}と進めます", replies.japanese),
    ))
}
