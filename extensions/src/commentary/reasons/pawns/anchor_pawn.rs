//! 底歩: a pawn is dropped on its own back rank, as a wall against a rook's attack from the side.

use shogi::{Piece, PieceType};

use super::contact::rank_reached;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::{ahead, all_pieces, file, is_hanging};
use crate::concepts::board::{attacks_from, rank_for};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "anchor_pawn",
    weight: 52,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8k/9/9/9/9/9/9/4G2K1/1r7 b P 1",
            line: "P*5i",
            english: "anchors the gold with a pawn, and shuts the rook out of the back rank",
            japanese: "金底の歩で、飛車の横利きを止めます",
        },
        Example::Fires {
            position: "8k/9/9/9/9/9/9/4G2K1/9 b Pr 1",
            line: "P*5i",
            english: "anchors the gold with a pawn, against a rook's attack from the side",
            japanese: "金底の歩で、横からの飛車の攻めに備えます",
        },
        Example::Silent { position: "8k/9/9/9/9/9/9/4G2K1/9 b P 1", line: "P*5i" },
        // Nothing supports the pawn.
        Example::Silent { position: "8k/9/9/9/9/9/9/7K1/1r7 b P 1", line: "P*5i" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square, mover) = (&evidence.after, evidence.mv.to_sq(), evidence.mover);
    let drops_pawn = evidence.piece == PieceType::PAWN && evidence.mv.is_drop();
    if !drops_pawn || rank_reached(evidence) != 9 || is_hanging(after, square) {
        return None;
    }
    let above = ahead(square, mover)?;
    let is_under_gold = after.piece_on(above) == Some(Piece::from_parts(mover, PieceType::GOLD));
    let (english, japanese) = if is_under_gold {
        ("anchors the gold with a pawn", "金底の歩")
    } else {
        ("is an anchor pawn", "底歩")
    };
    let king = after.king(mover)?;
    let invaders: Vec<_> = all_pieces(after, !mover)
        .filter(|it| it.kind.demote() == PieceType::ROOK && rank_for(mover, it.square) >= 7)
        .collect();
    let shut_out = invaders.iter().find(|rook| {
        rank_for(mover, rook.square) == 9
            && attacks_from(after, rook.square).test(square)
            && (file(rook.square) < file(square)) == (file(square) < file(king))
    });
    if let Some(rook) = shut_out {
        let reason = Reason::new(
            evidence,
            format!("{english}, and shuts the {} out of the back rank", EN.piece(rook.kind)),
            format!("{japanese}で、{}の横利きを止めます", JA.piece(rook.kind)),
        );
        return Some(reason.pointing_at([rook.square]));
    }
    let fears_rook = !invaders.is_empty() || after.in_hand(!mover, PieceType::ROOK) > 0;
    if !is_under_gold || !fears_rook || evidence.position.in_check() {
        return None;
    }
    let reason = Reason::new(
        evidence,
        format!("{english}, against a rook's attack from the side"),
        format!("{japanese}で、横からの飛車の攻めに備えます"),
    );
    Some(reason.pointing_at([above]))
}
