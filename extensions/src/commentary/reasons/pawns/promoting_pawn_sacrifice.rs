//! 成り捨て: a pawn promotes where it is lost.

use shogi::PieceType;

use super::contact::file_free_for_drop;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::is_hanging;
use crate::commentary::reasons::tactics::displacement::any_displacement;
use crate::commentary::reasons::tactics::follow_up::any_follow_up;
use crate::commentary::reasons::tactics::offer::Offer;

pub(super) const CONCEPT: Concept = Concept {
    name: "promoting_pawn_sacrifice",
    weight: 55,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "7k1/6g2/9/5P3/9/9/9/9/K8 b - 1",
            line: "4d4c+ 3b4c",
            english: "is a promoting pawn sacrifice: after Gx43, the gold is drawn away from its king",
            japanese: "歩の成り捨てで、△同金なら金が玉から離れます",
        },
        // The rook supports the tokin.
        Example::Silent { position: "7k1/6g2/9/5P3/9/9/9/5R3/K8 b - 1", line: "4d4c+" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let square = evidence.mv.to_sq();
    let promotes_pawn = evidence.piece == PieceType::PAWN && evidence.mv.is_promotion();
    if !promotes_pawn || evidence.captured.is_some() || !is_hanging(&evidence.after, square) {
        return None;
    }
    let offer = Offer::of(evidence)?;
    let point = any_follow_up(&offer)
        .or_else(|| any_displacement(&offer))
        .unwrap_or_else(|| file_free_for_drop(&offer));
    let reason = offer.reason("is a promoting pawn sacrifice", "歩の成り捨てで", point);
    Some(reason.called("a promoting pawn sacrifice", "成り捨て"))
}
