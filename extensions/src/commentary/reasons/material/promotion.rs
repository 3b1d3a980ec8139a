//! The move makes a tokin, a horse or a dragon.

use shogi::PieceType;

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "promotion",
    weight: 35,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/4P4/9/9/9/9/K8 b - 1",
            line: "5d5c+",
            english: "making a tokin",
            japanese: "と金を作ります",
        },
        Example::Silent { position: "k8/9/9/4S4/9/9/9/9/K8 b - 1", line: "5d5c+" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let kind = evidence.after.piece_on(evidence.mv.to_sq())?.piece_type();
    let is_strong = matches!(kind, PieceType::PRO_PAWN | PieceType::HORSE | PieceType::DRAGON);
    if !evidence.mv.is_promotion() || !is_strong || !evidence.is_quiet() {
        return None;
    }
    Some(Reason::new(
        evidence,
        format!("making a {}", EN.piece(kind)),
        format!("{}を作ります", JA.piece(kind)),
    ))
}
