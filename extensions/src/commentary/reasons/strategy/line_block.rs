//! The move stands in the line of an enemy rook or bishop that bore on something.

use shogi::{PieceType, Square};

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{
    attacker_count, attacks_from, is_major, kind_on, pieces_of, rank_for,
};
use crate::concepts::material::exchange_gain;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "line_block",
    weight: 39,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d",
            line: "6g6f",
            english: "closes the diagonal, avoiding an exchange of bishops",
            japanese: "角道を止めて、角交換を避けます",
        },
        Example::Fires {
            position: "kr7/9/9/9/9/9/9/2G6/2K6 b P 40",
            line: "P*8g",
            english: "blocks the rook's line to 88",
            japanese: "８八に通っていた後手の飛車の利きを止めます",
        },
        Example::Silent { position: "startpos moves 7g7f 8c8d", line: "6g6f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    if !is_calm(evidence) || evidence.piece == PieceType::KING {
        return None;
    }
    let king = position.king(mover)?;
    pieces_of(after, !mover).filter(|&(_, kind)| is_major(kind)).find_map(|(square, kind)| {
        let cut_off = attacks_from(position, square).and_not(attacks_from(after, square));
        let holds_a_target = |&target: &Square| {
            kind_on(after, mover, target)
                .is_some_and(|own| is_major(own) || exchange_gain(position, target, !mover) > 0)
        };
        let is_way_in = |&target: &Square| {
            kind == kind.demote()
                && rank_for(mover, target) >= 7
                && position.piece_on(target).is_none()
                && attacker_count(position, target, mover) == 0
        };
        let target = (cut_off.iter().find(holds_a_target))
            .or_else(|| cut_off.iter().find(|target| target.distance(king) == 1))
            .or_else(|| cut_off.iter().find(is_way_in))?;
        let faced_bishop =
            kind == PieceType::BISHOP && kind_on(after, mover, target) == Some(PieceType::BISHOP);
        let reason = if faced_bishop {
            Reason::new(
                evidence,
                "closes the diagonal, avoiding an exchange of bishops",
                "角道を止めて、角交換を避けます",
            )
        } else {
            Reason::new(
                evidence,
                format!("blocks the {}'s line to {}", EN.piece(kind), EN.square(target)),
                format!(
                    "{}に通っていた{}の{}の利きを止めます",
                    JA.square(target),
                    JA.side(!mover),
                    JA.piece(kind)
                ),
            )
        };
        Some(reason.pointing_at([square, target]))
    })
}
