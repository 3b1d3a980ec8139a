//! 突き捨て: the move offers a pawn, and the line has the opponent take it.

use shogi::PieceType;

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    name: "pawn_offer",
    weight: 45,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 2g2f 8c8d 2f2e 8d8e",
            line: "2e2d 2c2d 2h2d",
            english: "offering a pawn (Px24 Rx24)",
            japanese: "歩を突き捨てて△同歩▲同飛と進めます",
        },
        Example::Fires {
            position: "k8/9/4g4/9/9/9/9/9/K8 b P 1",
            line: "P*5d 5c5d",
            english: "offering a pawn (Gx54)",
            japanese: "歩を取らせて△同金と進めます",
        },
        Example::Silent { position: "startpos moves 2g2f 8c8d 2f2e 8d8e", line: "2e2d 4a3b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let is_offered = evidence.piece == PieceType::PAWN && evidence.captured.is_none();
    if !is_offered || !evidence.is_taken() || evidence.involves_check() {
        return None;
    }
    let replies = evidence.quoted_replies()?;
    let manner = if evidence.mv.is_drop() { "歩を取らせて" } else { "歩を突き捨てて" };
    Some(Reason::new(
        evidence,
        format!("offering a pawn ({})", replies.english),
        format!("{manner}{}と進めます", replies.japanese),
    ))
}
