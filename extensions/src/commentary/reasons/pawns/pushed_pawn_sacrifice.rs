//! 突き捨て: a pawn is pushed against an enemy pawn and left to be taken for nothing.

use shogi::PieceType;

use super::contact::{
    file_free_for_drop, is_free_pawn_push, is_given_in_line, offer_to_pawn, safe_recapture,
};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::all_pieces;
use crate::commentary::reasons::tactics::follow_up::any_follow_up;
use crate::commentary::reasons::tactics::offer::{Offer, Point};
use crate::concepts::board::{attacks_from, is_major};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "pushed_pawn_sacrifice",
    weight: 46,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/6p2/9/6P2/9/9/K8 b P 1",
            line: "3f3e 3d3e",
            english: "sacrifices a pawn: after Px35, file 3 is free for a pawn drop",
            japanese: "歩の突き捨てで、△同歩なら３筋に歩が利くようになります",
        },
        Example::Fires {
            position: "1k7/9/9/5p3/9/5P3/6B2/9/K8 b - 1",
            line: "4f4e 4d4e",
            english: "sacrifices a pawn: after Px45, the bishop's line is open",
            japanese: "歩の突き捨てで、△同歩なら角の利きが通ります",
        },
        // The pawn is retaken at once.
        Example::Silent {
            position: "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b",
            line: "2e2d 2c2d 2h2d",
        },
        Example::Silent {
            position: "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b",
            line: "2e2d 2c2d",
        },
    ],
};

/// A rook or bishop is freed if it gains this many squares.
const MIN_OPENED_SQUARES: u32 = 3;

fn find(evidence: &Evidence) -> Option<Reason> {
    if !is_free_pawn_push(evidence) {
        return None;
    }
    let offer = offer_to_pawn(evidence)?;
    let is_declined = evidence.replies().first().is_some_and(|&reply| reply != offer.capture);
    if is_declined || (safe_recapture(&offer).is_some() && !is_given_in_line(&offer)) {
        return None;
    }
    let point =
        any_follow_up(&offer).or_else(|| opened_line(&offer)).or_else(|| freed_file(&offer))?;
    let reason = offer.reason("sacrifices a pawn", "歩の突き捨てで", point);
    Some(reason.called("a pawn sacrifice", "突き捨て"))
}

fn opened_line(offer: &Offer) -> Option<Point> {
    let before = offer.evidence.position;
    let freed = all_pieces(before, offer.evidence.mover).find(|it| {
        let gained = attacks_from(&offer.taken, it.square).and_not(attacks_from(before, it.square));
        is_major(it.kind) && gained.count() >= MIN_OPENED_SQUARES
    })?;
    let point = Point::new(
        format!("the {}'s line is open", EN.piece(freed.kind)),
        format!("{}の利きが通ります", JA.piece(freed.kind)),
    );
    Some(point.pointing_at([freed.square]))
}

fn freed_file(offer: &Offer) -> Option<Point> {
    let holds_pawn = offer.taken.in_hand(offer.evidence.mover, PieceType::PAWN) > 0;
    holds_pawn.then(|| file_free_for_drop(offer))
}
