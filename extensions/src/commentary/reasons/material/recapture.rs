//! The move takes back the piece that has just captured.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::is_recapture;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "recapture",
    weight: 55,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 8h2b+",
            line: "3a2b",
            english: "takes back the horse",
            japanese: "馬を取り返す手です",
        },
        // The bishop came there without capturing.
        Example::Silent { position: "startpos moves 7g7f 3c3d 8h5e", line: "2b5e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let taken = evidence.captured?;
    if !is_recapture(evidence.position, evidence.mv) {
        return None;
    }
    Some(
        Reason::new(
            evidence,
            format!("takes back the {}", EN.piece(taken)),
            format!("{}を取り返す手です", JA.piece(taken)),
        )
        .defensive(),
    )
}
