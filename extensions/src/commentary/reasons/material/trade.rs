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
    weight: 65,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d",
            line: "8h2b+ 3a2b",
            english: "trading bishops (Sx22)",
            japanese: "角交換から△同銀と進めます",
        },
        Example::Fires {
            position: "k8/9/9/4p4/4s4/9/5N3/9/K8 b - 1",
            line: "4g5e 5d5e",
            english: "trading a knight for a silver (Px55)",
            japanese: "桂と銀を交換して△同歩と進めます",
        },
        Example::Silent { position: "k8/9/9/4p4/4s4/9/9/4R4/K8 b - 1", line: "5h5e 5d5e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (ours, theirs) = (evidence.piece, evidence.captured?);
    let is_even =
        is_notable(ours) && is_notable(theirs) && worth(ours) - worth(theirs) < MIN_NOTABLE;
    if !is_even || !evidence.is_taken() {
        return None;
    }
    let replies = evidence.quoted_replies()?;
    let (english, japanese) = if ours.demote() == theirs.demote() {
        let kind = ours.demote();
        (format!("{}s", EN.piece(kind)), format!("{}交換から", JA.piece(kind)))
    } else {
        let english = format!("a {} for a {}", EN.piece(ours), EN.piece(theirs));
        (english, format!("{}を交換して", pieces_in_japanese(&[ours, theirs])))
    };
    Some(Reason::new(
        evidence,
        format!("trading {english} ({})", replies.english),
        format!("{japanese}{}と進めます", replies.japanese),
    ))
}
