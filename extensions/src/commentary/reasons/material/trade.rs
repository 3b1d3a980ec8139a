//! 交換: the move captures a piece and is taken back, at about an even price.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::gain::pieces_in_japanese;
use crate::concepts::material::{MIN_NOTABLE, is_notable, worth};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "trade",
    weight: 40,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d",
            line: "8h2b+ 3a2b",
            english: "trades bishops",
            japanese: "角交換に持ち込む手です",
        },
        Example::Fires {
            position: "k8/9/9/4p4/4s4/9/5N3/9/K8 b - 1",
            line: "4g5e 5d5e",
            english: "trades a knight for a silver",
            japanese: "桂と銀の交換に持ち込む手です",
        },
        Example::Silent { position: "k8/9/9/4p4/4s4/9/9/4R4/K8 b - 1", line: "5h5e 5d5e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (ours, theirs) = (evidence.piece, evidence.captured?);
    let is_even =
        is_notable(ours) && is_notable(theirs) && (worth(ours) - worth(theirs)).abs() < MIN_NOTABLE;
    if !is_even || !evidence.is_taken() {
        return None;
    }
    Some(if ours.demote() == theirs.demote() {
        let kind = ours.demote();
        Reason::new(
            evidence,
            format!("trades {}s", EN.piece(kind)),
            format!("{}交換に持ち込む手です", JA.piece(kind)),
        )
    } else {
        let english = format!("trades a {} for a {}", EN.piece(ours), EN.piece(theirs));
        Reason::new(
            evidence,
            english,
            format!("{}の交換に持ち込む手です", pieces_in_japanese(&[ours, theirs])),
        )
    })
}
