//! 駒得: the move captures a piece, and the line keeps the gain.

use super::combination::winning_after_replies;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::gain::{MaterialGain, pieces_in_japanese};
use crate::concepts::material::is_notable;

pub(super) const CONCEPT: Concept = Concept {
    name: "capture",
    weight: 85,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 7i6h",
            line: "2b8h+ 6i7h",
            english: "winning a bishop",
            japanese: "角を取れます",
        },
        Example::Fires {
            position: "k8/9/9/4p4/4r4/9/5N3/9/K8 b - 1",
            line: "4g5e 5d5e",
            english: "winning a rook for a knight after Px55",
            japanese: "以下△同歩と進めば駒得（飛車と桂の交換）になります",
        },
        // A trade wins nothing.
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h2b+ 3a2b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !evidence.captured.is_some_and(is_notable) {
        return None;
    }
    let gain = MaterialGain::along(evidence.position, &evidence.line.moves, evidence.mover)?;
    if gain.plies > 1 {
        return Some(winning_after_replies(evidence, &gain));
    }
    let english = format!("winning {}", gain.in_english());
    Some(Reason::new(evidence, english, format!("{}を取れます", pieces_in_japanese(&gain.won))))
}
