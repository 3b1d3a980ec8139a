//! 捨て駒: the move gives up a piece, for nothing or for a much cheaper one.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{MIN_NOTABLE, immediate_gain, is_notable, worth};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "sacrifice",
    weight: 64,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/4p4/4s4/9/9/4R4/K8 b - 1",
            line: "5h5e 5d5e",
            english: "giving up the rook (Px55)",
            japanese: "飛車を捨てて△同歩と進めます",
        },
        Example::Fires {
            position: "startpos moves 7g7f 3c3d",
            line: "8h4d 2b4d",
            english: "giving up the bishop (Bx44)",
            japanese: "角を捨てて△同角と進めます",
        },
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h2b+ 3a2b" },
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h4d 1c1d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let piece = evidence.piece;
    let loses_material = match evidence.captured {
        Some(taken) if is_notable(taken) => worth(piece) - worth(taken) >= MIN_NOTABLE,
        // A piece that blocks a check is not given by choice.
        _ => {
            !evidence.position.in_check()
                && immediate_gain(evidence.position, evidence.mv) <= -MIN_NOTABLE
        }
    };
    if !is_notable(piece) || !loses_material || !evidence.is_taken() {
        return None;
    }
    let replies = evidence.quoted_replies()?;
    Some(Reason::new(
        evidence,
        format!("giving up the {} ({})", EN.piece(piece), replies.english),
        format!("{}を捨てて{}と進めます", JA.piece(piece), replies.japanese),
    ))
}
