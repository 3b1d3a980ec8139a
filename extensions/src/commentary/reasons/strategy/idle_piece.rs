//! 遊び駒: the move brings into play a piece that was doing nothing.

use shogi::{Color, Square};

use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::activity::{is_idle, mobility};
use crate::concepts::board::is_major;
use crate::concepts::king_safety::guards;
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "idle_piece",
    weight: 35,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "1k7/9/9/9/9/9/7S1/1KG6/9 b Pp 100",
            line: "2g3f",
            english: "brings the idle silver on 27 into play",
            japanese: "遊んでいた２七の銀を活用します",
        },
        // It goes further off.
        Example::Silent { position: "1k7/9/9/9/9/9/7S1/1KG6/9 b Pp 100", line: "2g1f" },
        // In the opening no piece is idle yet.
        Example::Silent { position: "startpos moves 7g7f 3c3d 5i6h 8c8d 6h7h 8d8e", line: "3i4h" },
    ],
};

/// A rook or a bishop is freed if it reaches so many more squares.
const MIN_SQUARES_GAINED: u32 = 3;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, to) = (evidence.position, &evidence.after, evidence.mv.to_sq());
    let from = origin(evidence.mv)?;
    if !is_idle(position, from) || !is_calm(evidence) || Phase::of(position) == Phase::Opening {
        return None;
    }
    let to_nearest_king = |square: Square| {
        Color::iter()
            .filter_map(|color| position.king(color))
            .map(|king| king.distance(square))
            .min()
    };
    let comes_into_play = if is_major(evidence.piece) {
        mobility(after, to) >= mobility(position, from) + MIN_SQUARES_GAINED
    } else {
        // One that joins the castle is a reinforcement.
        to_nearest_king(to) < to_nearest_king(from) && !guards(after, evidence.mover).contains(&to)
    };
    if !comes_into_play {
        return None;
    }
    let (piece, piece_ja) = (EN.piece(evidence.piece), JA.piece(evidence.piece));
    let reason = if is_major(evidence.piece) {
        Reason::new(
            evidence,
            format!("frees the shut-in {piece}"),
            format!("窮屈だった{piece_ja}を、利きの広い位置に使います"),
        )
    } else {
        Reason::new(
            evidence,
            format!("brings the idle {piece} on {} into play", EN.square(from)),
            format!("遊んでいた{}の{piece_ja}を活用します", JA.square(from)),
        )
    };
    Some(reason.pointing_at([from]))
}
