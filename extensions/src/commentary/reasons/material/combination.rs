//! The move captures nothing much, but a short line after it wins material.

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::gain::MaterialGain;
use crate::concepts::material::is_notable;

pub(super) const CONCEPT: Concept = Concept {
    name: "combination",
    weight: 75,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4r3k/9/4s4/9/9/9/9/9/K8 b L 1",
            line: "L*5e 5c4d 5e5a+",
            english: "winning a rook after S-44 Lx51+",
            japanese: "以下△４四銀▲５一香成と進めば飛車得になります",
        },
        Example::Silent { position: "4r3k/9/4s4/9/9/9/9/9/K8 b L 1", line: "L*5e 5a4a 9i8i" },
    ],
};

/// A longer line, or one in which more pieces are given, is too much to follow.
const MAX_PLIES: usize = 5;
const MAX_PIECES_GIVEN: usize = 1;

fn find(evidence: &Evidence) -> Option<Reason> {
    if evidence.captured.is_some_and(is_notable) {
        return None;
    }
    let gain = MaterialGain::along(evidence.position, &evidence.line.moves, evidence.mover)?;
    let is_simple = gain.plies <= MAX_PLIES && gain.given.len() <= MAX_PIECES_GIVEN;
    is_simple.then(|| winning_after_replies(evidence, &gain))
}

/// The words for a `gain` that takes more than the move itself.
pub(super) fn winning_after_replies(evidence: &Evidence, gain: &MaterialGain) -> Reason {
    let replies = quote::moves(&evidence.after, &evidence.replies()[..gain.plies - 1]);
    Reason::new(
        evidence,
        format!("winning {} after {}", gain.in_english(), replies.english),
        format!("以下{}と進めば{}になります", replies.japanese, gain.in_japanese('得')),
    )
}
