//! 継ぎ歩: a pawn is dropped on the head of the enemy pawn that has taken an earlier one.

use shogi::{Move, PieceType};

use super::contact::{
    advance_by_recapture, is_free_pawn_drop, joins_earlier_pawn, offer_to_pawn, rank_reached,
};
use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::ahead;
use crate::commentary::reasons::tactics::follow_up::any_follow_up;
use crate::commentary::reasons::tactics::offer::{Offer, Point};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "joining_pawn",
    weight: 55,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "7k1/9/7p1/9/7P1/9/9/9/K8 b 2P 1 moves 2e2d 2c2d",
            line: "P*2e 2d2e P*2d",
            english: "is a joining pawn: after Px25, P*24 uses the square that it has left",
            japanese: "継ぎ歩で、△同歩なら▲２四歩と打つ空間ができます",
        },
        Example::Fires {
            position: "7k1/9/7p1/9/7P1/9/9/7R1/K8 b P 1 moves 2e2d 2c2d",
            line: "P*2e 2d2e",
            english: "is a joining pawn: after Px25, Rx25 brings the rook forward",
            japanese: "継ぎ歩で、△同歩なら▲同飛と飛車を前に出せます",
        },
        Example::Silent { position: "7k1/9/7p1/9/9/9/9/7R1/K8 b P 1", line: "P*2d 2c2d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !is_free_pawn_drop(evidence) {
        return None;
    }
    let offer = offer_to_pawn(evidence)?;
    if !joins_earlier_pawn(evidence) {
        return starting(&offer);
    }
    let point =
        any_follow_up(&offer).or_else(|| advance_by_recapture(&offer)).unwrap_or_else(|| {
            let gap = offer.capture.from_sq();
            Point::new(
                format!("the pawn has left a gap on {}", EN.square(gap)),
                format!("歩を吊り上げて{}に空間を作れます", JA.square(gap)),
            )
        });
    Some(offer.reason("is a joining pawn", "継ぎ歩で", point).called("a joining pawn", "継ぎ歩"))
}

/// The move is the first pawn of the two, if the mover's best answer to its capture is the second.
fn starting(offer: &Offer) -> Option<Reason> {
    let head = ahead(offer.capture.to_sq(), !offer.evidence.mover)?;
    let second = Move::drop(PieceType::PAWN, head);
    let is_possible = rank_reached(offer.evidence) <= 4 && offer.taken.is_legal(second);
    if !is_possible || offer.next_move()? != second {
        return None;
    }
    let quoted = quote::moves(&offer.taken, &[second]);
    let point = Point::new(
        format!("{} lifts the pawn again", quoted.english),
        format!("{}と続けて歩を吊り上げます", quoted.japanese),
    );
    let reason = offer.reason("prepares a joining pawn", "継ぎ歩攻めで", point.shown_by(&[second]));
    Some(reason.called("a joining pawn", "継ぎ歩攻め"))
}
