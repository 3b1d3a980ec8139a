//! さばき: the ranging rook's side trades, or brings out, the pieces on the wing away from its castle.

use shogi::PieceType;

use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::{attacks_from, file_for, rank_for, square_at, squares_of};
use crate::concepts::king_safety::guards;
use crate::concepts::material::{is_recapture, origin};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "sabaki",
    weight: 41,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "6k2/1r4g2/9/9/9/9/2N3PPP/3R2SK1/1L3G1NL b - 40",
            line: "6h8h",
            english: "offers a trade of rooks, to free its pieces (sabaki)",
            japanese: "飛車をぶつけて、さばきを狙います",
        },
        Example::Fires {
            position: "6k2/6g2/6b2/9/9/9/2B3PPP/3R2SK1/5G1NL b - 40",
            line: "7g3c+ 3b3c",
            english: "trades bishops to free its pieces (sabaki)",
            japanese: "角を交換して、さばきに出ます",
        },
        Example::Fires {
            position: "6k2/6g2/9/9/9/9/2N3PPP/3R2SK1/5G1NL b - 40",
            line: "7g6e",
            english: "brings the left knight into the fight (sabaki)",
            japanese: "左桂を跳ねて、さばきに出ます",
        },
        // An exchange of bishops before any castle is built.
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h2b+ 3a2b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover, to) =
        (evidence.position, &evidence.after, evidence.mover, evidence.mv.to_sq());
    let from = origin(evidence.mv)?;
    let faces_static_rook = file_for(mover, position.king(mover)?) <= 3
        && file_for(mover, position.king(!mover)?) <= 4
        && guards(position, mover).len() >= 2
        // With the rook on the king's wing, it is a Right King and no ranging rook.
        && squares_of(position, mover, PieceType::ROOK).all(|rook| file_for(mover, rook) >= 5);
    let is_from_left_wing = file_for(mover, from) >= 5 && rank_for(mover, from) >= 6;
    if !faces_static_rook
        || !is_from_left_wing
        || position.in_check()
        || Phase::of(position) == Phase::Endgame
    {
        return None;
    }
    let (kind, kind_ja) = (EN.piece(evidence.piece), JA.piece(evidence.piece));
    match evidence.piece {
        PieceType::ROOK | PieceType::BISHOP if evidence.captured == Some(evidence.piece) => {
            let is_trade = evidence.is_taken() && !is_recapture(position, evidence.mv);
            is_trade.then(|| {
                Reason::new(
                    evidence,
                    format!("trades {kind}s to free its pieces (sabaki)"),
                    format!("{kind_ja}を交換して、さばきに出ます"),
                )
            })
        }
        PieceType::ROOK if is_safe(evidence) => {
            let rook = squares_of(after, !mover, PieceType::ROOK).find(|&rook| {
                attacks_from(after, to).test(rook) && !attacks_from(position, from).test(rook)
            })?;
            let reason = Reason::new(
                evidence,
                "offers a trade of rooks, to free its pieces (sabaki)",
                "飛車をぶつけて、さばきを狙います",
            );
            Some(reason.pointing_at([rook]))
        }
        PieceType::KNIGHT if from == square_at(mover, 7, 7) && is_safe(evidence) => {
            Some(Reason::new(
                evidence,
                "brings the left knight into the fight (sabaki)",
                "左桂を跳ねて、さばきに出ます",
            ))
        }
        _ => None,
    }
}
