//! The king's steps towards its castle, and the lance's step that makes an 穴熊.

use shogi::{PieceType, Square};

use super::castle::completed_castle;
use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::{ahead_of, file_for, kind_on, rank_for, square_at, squares_of};
use crate::concepts::king_safety::danger;
use crate::concepts::material::origin;

pub(super) const CONCEPT: Concept = Concept {
    name: "castling",
    weight: 24,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos",
            line: "5i6h",
            english: "takes the king off its starting square, towards a castle",
            japanese: "居玉を避けて、囲いに向かいます",
        },
        Example::Fires {
            position: "startpos moves 5i6h 3c3d",
            line: "6h7h",
            english: "takes the king further from its rook, where the fight will be",
            japanese: "戦場になる飛車の近くから玉を遠ざけます",
        },
        Example::Fires {
            position: "4k4/9/9/9/9/9/PPP6/1K7/LNS6 b - 1",
            line: "9i9h",
            english: "makes room for the king in an Anaguma castle",
            japanese: "香を上がって、穴熊を目指します",
        },
        Example::Fires {
            position: "4k4/9/9/9/9/9/PPP6/LK7/1NS6 b - 1",
            line: "8h9i",
            english: "takes the king into the corner, for an Anaguma castle",
            japanese: "玉を穴熊に潜らせます",
        },
        Example::Silent { position: "startpos", line: "9i9h" },
        Example::Silent { position: "startpos", line: "5i5h" },
    ],
};

/// A king in more danger than this is running, not castling.
const MAX_DANGER: f32 = 1.5;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, mover, to) = (evidence.position, evidence.mover, evidence.mv.to_sq());
    if !is_calm(evidence)
        || Phase::of(position) == Phase::Endgame
        || completed_castle(evidence).is_some()
    {
        return None;
    }
    let (from, king) = (origin(evidence.mv)?, position.king(mover)?);
    let is_corner =
        |square| matches!(file_for(mover, square), 1 | 9) && rank_for(mover, square) == 9;
    let words = |english, japanese| Some(Reason::new(evidence, english, japanese));
    if danger(position, mover) > MAX_DANGER {
        return None;
    }
    match evidence.piece {
        PieceType::LANCE
            if is_corner(from) && rank_for(mover, to) == 8 && king.distance(from) == 1 =>
        {
            words("makes room for the king in an Anaguma castle", "香を上がって、穴熊を目指します")
        }
        PieceType::KING if is_corner(to) => {
            if kind_on(position, mover, ahead_of(mover, to)?) != Some(PieceType::LANCE) {
                return None;
            }
            words("takes the king into the corner, for an Anaguma castle", "玉を穴熊に潜らせます")
        }
        PieceType::KING if leaves_its_rook(evidence, from) => {
            if from == square_at(mover, 5, 9) {
                words(
                    "takes the king off its starting square, towards a castle",
                    "居玉を避けて、囲いに向かいます",
                )
            } else {
                words(
                    "takes the king further from its rook, where the fight will be",
                    "戦場になる飛車の近くから玉を遠ざけます",
                )
            }
        }
        _ => None,
    }
}

/// Whether the king steps outwards in the opening, on its back two ranks and away from its rook.
fn leaves_its_rook(evidence: &Evidence, from: Square) -> bool {
    let (position, mover, to) = (evidence.position, evidence.mover, evidence.mv.to_sq());
    let Some(rook) = squares_of(position, mover, PieceType::ROOK).next() else { return false };
    let leaves =
        |file: usize| file_for(mover, to).abs_diff(file) > file_for(mover, from).abs_diff(file);
    Phase::of(position) == Phase::Opening
        && rank_for(mover, to) >= 8
        && leaves(5)
        && leaves(file_for(mover, rook))
}
