//! The rook moves along its rank to a file where it has work.

use shogi::{Color, PieceType};

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacks_from, file_for, kind_on, rank_for};
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "rook_shift",
    weight: 26,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/5p3/9/5P3/9/9/7R1/K8 b - 40",
            line: "2h4h",
            english: "swings the rook behind the pawn on 45",
            japanese: "飛車を4筋に回して、４五の歩を後ろから支えます",
        },
        Example::Fires {
            position: "k8/9/5p3/9/9/9/9/7R1/K8 b - 40",
            line: "2h4h",
            english: "swings the rook to an open file, aiming at 43",
            japanese: "飛車を4筋に回して、４三の地点をにらみます",
        },
        // Its own pawn has not moved.
        Example::Silent { position: "k8/9/5p3/9/9/9/5P3/7R1/K8 b - 40", line: "2h4h" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, mover, to) = (&evidence.after, evidence.mover, evidence.mv.to_sq());
    let is_shift = evidence.piece == PieceType::ROOK
        && origin(evidence.mv)?.rank() == to.rank()
        && rank_for(mover, to) >= 6;
    if !is_shift || !is_calm(evidence) {
        return None;
    }
    let front = (attacks_from(after, to) & after.occupied())
        .iter()
        .find(|&square| rank_for(mover, square) <= 5)?;
    let (place, place_ja, file) = (EN.square(front), JA.square(front), file_for(Color::Black, to));
    let reason = match kind_on(after, mover, front) {
        Some(own) => Reason::new(
            evidence,
            format!("swings the rook behind the {} on {place}", EN.piece(own)),
            format!("飛車を{file}筋に回して、{place_ja}の{}を後ろから支えます", JA.piece(own)),
        ),
        None => Reason::new(
            evidence,
            format!("swings the rook to an open file, aiming at {place}"),
            format!("飛車を{file}筋に回して、{place_ja}の地点をにらみます"),
        ),
    };
    Some(reason.pointing_at([front]))
}
