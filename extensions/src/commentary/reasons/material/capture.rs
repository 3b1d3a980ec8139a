//! 駒得: the move captures a piece, and keeps it.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::achievement::Kind;
use crate::concepts::gain::pieces_in_japanese;
use crate::concepts::material::is_recapture;

pub(super) const CONCEPT: Concept = Concept {
    name: "capture",
    weight: 85,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 7i6h",
            line: "2b8h+ 6i5h",
            english: "wins a bishop",
            japanese: "角を取って駒得になります",
        },
        // A trade wins nothing.
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h2b+ 3a2b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let achievement = evidence.achievements().iter().find(|achievement| {
        achievement.plies == 1 && matches!(achievement.kind, Kind::Material(_))
    })?;
    let Kind::Material(gain) = &achievement.kind else { return None };
    if is_recapture(evidence.position, evidence.mv) {
        return None;
    }
    let reason = Reason::new(
        evidence,
        format!("wins {}", gain.in_english()),
        format!("{}を取って駒得になります", pieces_in_japanese(&gain.won)),
    );
    Some(reason.achieving(vec![achievement.clone()]))
}
