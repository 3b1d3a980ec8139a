//! 浮き駒: the move attacks a piece that nothing protects.

use shogi::PieceType;

use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacker_count, attacks_from, is_general, kind_on, pieces_of};
use crate::concepts::material::{is_notable, worth};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "loose_piece",
    weight: 43,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/5s3/9/9/9/7R1/K8 b - 40",
            line: "2h4h",
            english: "attacks the loose silver on 44",
            japanese: "浮き駒の４四の銀を狙います",
        },
        Example::Silent { position: "k8/9/5p3/5s3/9/9/9/7R1/K8 b - 40", line: "2h4h" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover, to) =
        (evidence.position, &evidence.after, evidence.mover, evidence.mv.to_sq());
    if !evidence.is_quiet() || !is_safe(evidence) || evidence.captured.is_some_and(is_notable) {
        return None;
    }
    let attacker = kind_on(after, mover, to).filter(|&kind| kind != PieceType::KING)?;
    // A cheaper attacker would threaten it even if it were protected.
    let (square, kind) = pieces_of(after, !mover)
        .filter(|&(square, kind)| {
            (is_general(kind) || matches!(kind, PieceType::KNIGHT | PieceType::BISHOP))
                && worth(kind) <= worth(attacker)
                && attacks_from(after, to).test(square)
                && !attacks_from(after, square).test(to)
                && attacker_count(after, square, !mover) == 0
                && attacker_count(position, square, mover) == 0
        })
        .max_by_key(|&(_, kind)| worth(kind))?;
    let reason = Reason::new(
        evidence,
        format!("attacks the loose {} on {}", EN.piece(kind), EN.square(square)),
        format!("浮き駒の{}の{}を狙います", JA.square(square), JA.piece(kind)),
    );
    let reason = reason.called(
        format!("an attack on the loose {}", EN.piece(kind)),
        format!("{}取り", JA.piece(kind)),
    );
    Some(reason.pointing_at([square]))
}
