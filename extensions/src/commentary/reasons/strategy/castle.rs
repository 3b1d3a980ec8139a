//! 囲い: the move completes a castle, or turns one into another.

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::{is_general, pieces_of, rank_for};
use crate::concepts::formation::Castle;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "castle",
    weight: 38,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f",
            line: "7a7b",
            english: "completes a Half Mino castle",
            japanese: "片美濃囲いに組みます",
        },
        Example::Fires {
            position: "4k4/9/9/9/9/5PP2/7PP/4G1SK1/5G1NL b - 1",
            line: "5h4g",
            english: "turns the Mino castle into a High Mino castle",
            japanese: "美濃囲いから高美濃囲いに組み替えます",
        },
        Example::Fires {
            position: "4k4/9/9/9/9/9/PPP6/L8/KNS6 b - 1",
            line: "7i8h",
            english: "closes the Anaguma castle with the silver",
            japanese: "銀でハッチを閉めて、穴熊に組みます",
        },
        // It stood already.
        Example::Silent {
            position: "startpos moves 7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f 7a7b 9g9f",
            line: "9c9d",
        },
        // The gold only runs from the tokin.
        Example::Silent { position: "4k4/9/9/9/9/9/6PPP/4+p1SK1/4G2NL b - 1", line: "5i4i" },
        // A Half Mino is what is left when the gold walks off.
        Example::Silent { position: "4k4/9/9/9/9/9/6PPP/4G1SK1/5G1NL b - 1", line: "5h6h" },
    ],
};

/// With an enemy piece this near the king, a move is a defence and not a part of the build-up.
const MAX_INTRUDER_DISTANCE: i8 = 3;

fn find(evidence: &Evidence) -> Option<Reason> {
    let castle = completed_castle(evidence)?;
    let name = castle.name;
    let reason = match Castle::of(evidence.position, evidence.mover) {
        Some(old) => Reason::new(
            evidence,
            format!("turns the {} into {}", old.name.without_article(EN), name.of(EN)),
            format!("{}から{}に組み替えます", old.name.of(JA), name.of(JA)),
        ),
        None if castle.is_anaguma() && is_general(evidence.piece) => Reason::new(
            evidence,
            format!("closes the Anaguma castle with the {}", EN.piece(evidence.piece)),
            format!("{}でハッチを閉めて、穴熊に組みます", JA.piece(evidence.piece)),
        ),
        None => Reason::new(
            evidence,
            format!("completes {}", name.of(EN)),
            format!("{}に組みます", name.of(JA)),
        ),
    };
    Some(reason.pointing_at(castle.squares))
}

/// The new castle in which the piece that moves takes its place.
pub(super) fn completed_castle(evidence: &Evidence) -> Option<Castle> {
    let (position, mover) = (evidence.position, evidence.mover);
    let castle = Castle::of(&evidence.after, mover)?;
    let king = position.king(mover)?;
    let is_new = Castle::of(position, mover).is_none_or(|old| old.name != castle.name);
    let has_intruder = pieces_of(position, !mover).any(|(square, _)| {
        square.distance(king) <= MAX_INTRUDER_DISTANCE && rank_for(mover, square) >= 7
    });
    let is_building = is_calm(evidence)
        && !evidence.mv.is_drop()
        && !has_intruder
        && Phase::of(position) != Phase::Endgame;
    (is_new && is_building && castle.squares.contains(&evidence.mv.to_sq())).then_some(castle)
}
