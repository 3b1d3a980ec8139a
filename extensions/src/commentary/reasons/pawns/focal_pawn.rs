//! 焦点の歩: a pawn is dropped where the lines of enemy pieces meet, so that the taker blocks another.

use super::contact::{is_free_pawn_drop, rank_reached};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::{is_hanging, moves_to};
use crate::commentary::reasons::tactics::displacement::blocked_line;
use crate::commentary::reasons::tactics::offer::Offer;
use crate::concepts::board::is_major;

pub(super) const CONCEPT: Concept = Concept {
    name: "focal_pawn",
    weight: 57,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/6rb1/9/9/9/9/9/9/1K7 b P 1",
            line: "P*3c 2b3c",
            english: "is a pawn on the focal point: after Bx33, the rook's line is blocked",
            japanese: "焦点の歩で、△同角なら飛車の利きが止まります",
        },
        Example::Silent { position: "k8/6r2/9/9/9/9/9/9/1K7 b P 1", line: "P*3c 3b3c" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square) = (&evidence.after, evidence.mv.to_sq());
    if !is_free_pawn_drop(evidence) || rank_reached(evidence) > 5 || !is_hanging(after, square) {
        return None;
    }
    let captures = moves_to(after, square);
    let majors = captures.iter().filter(|&&mv| is_major(after.mover_of(mv))).count();
    if majors < 2 && captures.len() < 3 {
        return None;
    }
    let offer = Offer::of(evidence)?;
    let reason = offer.reason("is a pawn on the focal point", "焦点の歩で", blocked_line(&offer)?);
    let takers = captures.iter().map(|mv| mv.from_sq());
    Some(reason.called("a pawn on the focal point", "焦点の歩").pointing_at(takers))
}
