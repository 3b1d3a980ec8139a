//! The move takes a piece, though the line shows neither a gain nor a trade.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{is_notable, is_recapture};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "taking",
    weight: 39,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k7r/9/9/4s4/9/9/9/4R3G/K8 b - 1",
            line: "5h5d 1a1h+",
            english: "takes the silver on 54",
            japanese: "５四の銀を取る手です",
        },
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h2b+ 3a2b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (captured, square) = (evidence.captured?, evidence.mv.to_sq());
    let has_gain = evidence.achievements().iter().any(|achievement| achievement.plies == 1);
    let is_exchange = evidence.is_taken() || is_recapture(evidence.position, evidence.mv);
    if !is_notable(captured) || has_gain || is_exchange {
        return None;
    }
    Some(Reason::new(
        evidence,
        format!("takes the {} on {}", EN.piece(captured), EN.square(square)),
        format!("{}の{}を取る手です", JA.square(square), JA.piece(captured)),
    ))
}
