//! 合わせの歩: a pawn is dropped against an enemy pawn, to remove it or to bring a piece forward.

use super::contact::{
    advance_by_recapture, is_free_pawn_drop, joins_earlier_pawn, offer_to_pawn, rank_reached,
    safe_recapture,
};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::follow_up::any_follow_up;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "meeting_pawn",
    weight: 47,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "7k1/9/7p1/9/9/9/9/7R1/K8 b P 1",
            line: "P*2d 2c2d 2h2d",
            english: "is a meeting pawn: after Px24, Rx24 brings the rook forward",
            japanese: "合わせの歩で、△同歩なら▲同飛と飛車を前に出せます",
        },
        Example::Fires {
            position: "8k/9/9/9/9/2p6/9/2G6/K8 b P 1",
            line: "P*7g",
            english: "is a meeting pawn that challenges the foothold on 76",
            japanese: "合わせの歩で、７六の拠点を消しにいきます",
        },
        Example::Silent {
            position: "7k1/9/7p1/9/7P1/9/9/7R1/K8 b P 1 moves 2e2d 2c2d",
            line: "P*2e 2d2e 2h2e",
        },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !is_free_pawn_drop(evidence) {
        return None;
    }
    let offer = offer_to_pawn(evidence)?;
    if joins_earlier_pawn(evidence) {
        return None;
    }
    if rank_reached(evidence) >= 7 {
        safe_recapture(&offer)?;
        let foothold = offer.capture.from_sq();
        let reason = Reason::new(
            evidence,
            format!("is a meeting pawn that challenges the foothold on {}", EN.square(foothold)),
            format!("合わせの歩で、{}の拠点を消しにいきます", JA.square(foothold)),
        );
        return Some(reason.pointing_at([foothold]));
    }
    let point = any_follow_up(&offer).or_else(|| advance_by_recapture(&offer))?;
    let reason = offer.reason("is a meeting pawn", "合わせの歩で", point);
    Some(reason.called("a meeting pawn", "合わせの歩"))
}
