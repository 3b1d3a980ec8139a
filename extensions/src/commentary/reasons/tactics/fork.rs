//! 両取り: a safe piece attacks two targets at once.

use shogi::{PieceType, attacks};

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::gain::{pieces_in_english, pieces_in_japanese};
use crate::concepts::material::{MIN_NOTABLE, exchange_gain, is_notable, worth};
use crate::language::JA;

pub(super) const CONCEPT: Concept = Concept {
    name: "fork",
    weight: 80,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8k/1r7/9/9/9/9/9/9/K8 b B 1",
            line: "B*5e",
            english: "forking the king and the rook",
            japanese: "王手飛車取りがかかります",
        },
        Example::Fires {
            position: "8k/3g1g3/9/9/9/9/9/9/K8 b N 1",
            line: "N*5d",
            english: "forking two golds",
            japanese: "金の両取りがかかります",
        },
        Example::Fires {
            position: "8k/3r1g3/9/9/9/9/9/9/K8 b N 1",
            line: "N*5d",
            english: "forking the rook and the gold",
            japanese: "飛車と金の両取りがかかります",
        },
        // The pawn would take the bishop.
        Example::Silent { position: "8k/1r7/9/4p4/9/9/9/9/K8 b B 1", line: "B*5e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square, opponent) = (&evidence.after, evidence.mv.to_sq(), !evidence.mover);
    if evidence.is_taken() || exchange_gain(after, square, opponent) > 0 {
        return None;
    }
    let piece = after.piece_on(square)?;
    let mut targets = Vec::new();
    for target in (attacks(piece, square, after.occupied()) & after.occupied_by(opponent)).iter() {
        let kind = after.piece_on(target)?.piece_type();
        let is_dearer = worth(kind) > worth(piece.piece_type());
        if is_notable(kind)
            && (is_dearer || exchange_gain(after, target, evidence.mover) >= MIN_NOTABLE)
        {
            targets.push(kind);
        }
    }
    targets.sort_by_key(|&kind| -worth(kind));
    let best_two = targets.first_chunk::<2>()?;
    let japanese = match *best_two {
        [PieceType::KING, other] => format!("王手{}取りがかかります", JA.piece(other)),
        [first, second] if first == second => format!("{}の両取りがかかります", JA.piece(first)),
        _ => format!("{}の両取りがかかります", pieces_in_japanese(best_two)),
    };
    Some(Reason::new(evidence, format!("forking {}", pieces_in_english(best_two, "the")), japanese))
}
