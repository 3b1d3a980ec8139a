//! 歩交換: a pawn is pushed against an enemy pawn, and the taker is taken back at once.

use shogi::{PieceType, Position};

use super::contact::{
    has_rook_behind, is_free_pawn_push, is_given_in_line, offer_to_pawn, safe_recapture,
};
use crate::Text;
use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::{file, file_in_japanese, is_hanging};
use crate::commentary::reasons::tactics::offer::Point;

pub(super) const CONCEPT: Concept = Concept {
    name: "pawn_exchange",
    weight: 44,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b",
            line: "2e2d 2c2d 2h2d",
            english: "trades the rook's pawn: after Px24, Rx24 puts a pawn in hand",
            japanese: "飛車先の歩交換で、△同歩なら▲同飛と一歩を手にできます",
        },
        Example::Fires {
            position: "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d",
            line: "2h2d",
            english: "trades the rook's pawn, which puts a pawn in hand",
            japanese: "飛車先の歩交換で、一歩を手にします",
        },
        Example::Fires {
            position: "k8/9/9/6p2/9/5SP2/9/9/K8 b - 1",
            line: "3f3e 3d3e 4f3e",
            english: "trades pawns on file 3: after Px35, Sx35 puts a pawn in hand",
            japanese: "３筋の歩交換で、△同歩なら▲同銀と一歩を手にできます",
        },
        Example::Silent { position: "k8/9/9/6p2/9/6P2/9/9/K8 b - 1", line: "3f3e 3d3e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    starting(evidence).or_else(|| completing(evidence))
}

fn starting(evidence: &Evidence) -> Option<Reason> {
    if !is_free_pawn_push(evidence) {
        return None;
    }
    let offer = offer_to_pawn(evidence).filter(|offer| !is_given_in_line(offer))?;
    let recapture = safe_recapture(&offer)?;
    let quoted = quote::moves(&offer.taken, &[recapture]);
    let point = Point::new(
        format!("{} puts a pawn in hand", quoted.english),
        format!("{}と一歩を手にできます", quoted.japanese),
    );
    let name = name(evidence);
    Some(offer.reason(&name.english, &name.japanese, point.shown_by(&[recapture])))
}

fn completing(evidence: &Evidence) -> Option<Reason> {
    let square = evidence.mv.to_sq();
    let retakes = evidence.captured == Some(PieceType::PAWN)
        && evidence.position.last_move()?.to_sq() == square
        && follows_taken_pawn_push(evidence.position);
    if !retakes || evidence.involves_check() || is_hanging(&evidence.after, square) {
        return None;
    }
    let name = name(evidence);
    Some(Reason::new(
        evidence,
        format!("{}, which puts a pawn in hand", name.english),
        format!("{}、一歩を手にします", name.japanese),
    ))
}

/// Whether the last two moves were the push of a pawn and its capture.
fn follows_taken_pawn_push(position: &Position) -> bool {
    let mut latest = position.moves().rev();
    let (Some(Some(capture)), Some(Some(push))) = (latest.next(), latest.next()) else {
        return false;
    };
    let mut earlier = position.clone();
    earlier.undo();
    earlier.undo();
    push.to_sq() == capture.to_sq()
        && !push.is_drop()
        && earlier.mover_of(push) == PieceType::PAWN
        && earlier.captured_by(push).is_none()
}

fn name(evidence: &Evidence) -> Text {
    if has_rook_behind(evidence) {
        return Text::new("trades the rook's pawn", "飛車先の歩交換で");
    }
    let square = evidence.mv.to_sq();
    Text::new(
        format!("trades pawns on file {}", file(square)),
        format!("{}の歩交換で", file_in_japanese(square)),
    )
}
