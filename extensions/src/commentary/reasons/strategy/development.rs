//! The stock descriptions of quiet moves, read from the board alone.

use shogi::{Piece, PieceType, Position, Square, attacks, coordinates};

use crate::Text;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::material::origin;

pub(super) const CONCEPT: Concept = Concept {
    name: "development",
    weight: 15,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos",
            line: "7g7f 3c3d",
            english: "opening the bishop's diagonal (P-34)",
            japanese: "角道を通して△３四歩と進めます",
        },
        Example::Fires {
            position: "startpos",
            line: "2g2f 3c3d",
            english: "advancing the rook's pawn (P-34)",
            japanese: "飛車先の歩を伸ばして△３四歩と進めます",
        },
        Example::Fires {
            position: "startpos",
            line: "1g1f 3c3d",
            english: "pushing the edge pawn (P-34)",
            japanese: "端歩を突いて△３四歩と進めます",
        },
        Example::Fires {
            position: "startpos",
            line: "5i6h 3c3d",
            english: "moving the king away from the centre (P-34)",
            japanese: "玉を中央から遠ざけて△３四歩と進めます",
        },
        Example::Fires {
            position: "startpos",
            line: "7i6h 3c3d",
            english: "adding a guard to the king (P-34)",
            japanese: "玉の守りを固めて△３四歩と進めます",
        },
        Example::Fires {
            position: "startpos",
            line: "2h6h 3c3d",
            english: "swinging the rook to file 6 (P-34)",
            japanese: "飛車を6筋に回して△３四歩と進めます",
        },
        Example::Fires {
            position: "k8/9/9/9/9/9/4S4/9/K8 b - 1",
            line: "5g5f 9a9b",
            english: "bringing the silver forward (K-92)",
            japanese: "銀を繰り出して△９二玉と進めます",
        },
        Example::Fires {
            position: "k8/9/9/9/9/9/9/9/K6N1 b - 1",
            line: "2i3g 9a9b",
            english: "bringing the knight into play (K-92)",
            japanese: "桂を活用して△９二玉と進めます",
        },
        Example::Fires {
            position: "k8/9/9/9/9/9/9/9/K8 b G 1",
            line: "G*7c 9a9b",
            english: "closing in on the king (K-92)",
            japanese: "相手玉に迫って△９二玉と進めます",
        },
        Example::Silent { position: "startpos", line: "4g4f 3c3d" },
    ],
};

/// A bishop's diagonal counts as opened if it reaches so many more squares.
const MIN_SQUARES_OPENED: usize = 3;

fn find(evidence: &Evidence) -> Option<Reason> {
    if !evidence.is_quiet() {
        return None;
    }
    let (phrase, replies) = (describe(evidence)?, evidence.quoted_replies()?);
    Some(Reason::new(
        evidence,
        format!("{} ({})", phrase.english, replies.english),
        format!("{}{}と進めます", phrase.japanese, replies.japanese),
    ))
}

fn own_squares(evidence: &Evidence, kind: PieceType) -> Vec<Square> {
    let wanted = Piece::from_parts(evidence.mover, kind);
    evidence
        .position
        .pieces()
        .filter(|(_, piece)| *piece == wanted)
        .map(|(square, _)| square)
        .collect()
}

fn opens_bishop(evidence: &Evidence) -> bool {
    let bishop = Piece::from_parts(evidence.mover, PieceType::BISHOP);
    own_squares(evidence, PieceType::BISHOP).into_iter().any(|square| {
        let reach =
            |position: &Position| attacks(bishop, square, position.occupied()).iter().count();
        Some(square) != origin(evidence.mv)
            && reach(&evidence.after) >= reach(evidence.position) + MIN_SQUARES_OPENED
    })
}

/// Whether the move comes nearer to `king`, and ends within two squares of it.
fn approaches(evidence: &Evidence, king: Option<Square>) -> bool {
    let Some(king) = king else { return false };
    let distance = king.distance(evidence.mv.to_sq());
    distance <= 2 && origin(evidence.mv).is_none_or(|from| king.distance(from) > distance)
}

/// Files and ranks are as Black would count them.
fn describe(evidence: &Evidence) -> Option<Text> {
    let (position, mover, to) = (evidence.position, evidence.mover, evidence.mv.to_sq());
    let (file, rank) = coordinates(to, mover);
    let from = origin(evidence.mv).map(|from| coordinates(from, mover));
    let advances = from.is_some_and(|(_, from_rank)| rank < from_rank);
    let is_before_rook = || {
        let mut rooks =
            own_squares(evidence, PieceType::ROOK).into_iter().map(|rook| coordinates(rook, mover));
        rooks.any(|(rook_file, rook_rank)| rook_file == file && rook_rank > rank)
    };
    let words = |english, japanese| Some(Text::new(english, japanese));
    match evidence.piece {
        PieceType::KING => {
            let leaves_centre =
                from.is_some_and(|(from_file, _)| from_file.abs_diff(5) < file.abs_diff(5));
            if Phase::of(position) == Phase::Opening && rank >= 7 && leaves_centre {
                words("moving the king away from the centre", "玉を中央から遠ざけて")
            } else {
                None
            }
        }
        _ if opens_bishop(evidence) => words("opening the bishop's diagonal", "角道を通して"),
        PieceType::PAWN if advances && is_before_rook() => {
            words("advancing the rook's pawn", "飛車先の歩を伸ばして")
        }
        PieceType::PAWN if advances && matches!(file, 1 | 9) => {
            words("pushing the edge pawn", "端歩を突いて")
        }
        PieceType::PAWN => None,
        _ if approaches(evidence, position.king(!mover)) => {
            words("closing in on the king", "相手玉に迫って")
        }
        PieceType::GOLD | PieceType::SILVER
            if rank >= 7 && approaches(evidence, position.king(mover)) =>
        {
            words("adding a guard to the king", "玉の守りを固めて")
        }
        PieceType::SILVER if advances && (4..=6).contains(&rank) => {
            words("bringing the silver forward", "銀を繰り出して")
        }
        PieceType::KNIGHT if advances && rank >= 4 => {
            words("bringing the knight into play", "桂を活用して")
        }
        PieceType::ROOK if from.is_some_and(|(_, from_rank)| from_rank == rank) => {
            let (file, _) = coordinates(to, shogi::Color::Black);
            Some(Text::new(
                format!("swinging the rook to file {file}"),
                format!("飛車を{file}筋に回して"),
            ))
        }
        _ => None,
    }
}
