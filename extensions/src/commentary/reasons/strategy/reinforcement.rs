//! 玉を固める: a gold, a silver or a horse comes to guard its king.

use shogi::PieceType;

use super::castle::completed_castle;
use super::moved_piece::is_calm;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::{file_for, rank_for};
use crate::concepts::king_safety::{guards, shelter};
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "reinforcement",
    weight: 34,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/9/9/9/9/PPP6/1KS6/LN2G4 b - 1",
            line: "5i6h",
            english: "brings the gold closer to guard the king",
            japanese: "金を玉に寄せて、守りを固めます",
        },
        Example::Fires {
            position: "4k4/9/9/9/9/9/PPP6/1K7/LN5r1 b G 60",
            line: "G*7h",
            english: "adds a gold to the king's guards",
            japanese: "自陣に金を打って、玉の守りを固めます",
        },
        Example::Fires {
            position: "4k4/9/9/5+B3/9/9/PP7/1KG6/LN7 b - 60",
            line: "4d7g",
            english: "brings the horse back to guard the king",
            japanese: "馬を自陣に引きつけて、玉の守りに利かせます",
        },
        // The king has not chosen its side.
        Example::Silent { position: "startpos", line: "7i6h" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    let (to, king) = (evidence.mv.to_sq(), position.king(mover)?);
    let files_from_king = |square| file_for(mover, square).abs_diff(file_for(mover, king));
    let comes_closer = origin(evidence.mv).is_none_or(|from| {
        to.distance(king) < from.distance(king) && files_from_king(to) < files_from_king(from)
    });
    let is_settled =
        file_for(mover, king).abs_diff(5) >= 2 || Phase::of(position) != Phase::Opening;
    let reinforces = is_calm(evidence)
        && is_settled
        && comes_closer
        && rank_for(mover, to) >= 7
        && guards(after, mover).contains(&to)
        && shelter(after, mover) > shelter(position, mover);
    if !reinforces || completed_castle(evidence).is_some() {
        return None;
    }
    let (piece, piece_ja) = (EN.piece(evidence.piece), JA.piece(evidence.piece));
    let reason = match (evidence.piece, origin(evidence.mv)) {
        (PieceType::HORSE, Some(from)) if rank_for(mover, from) < 7 => Reason::new(
            evidence,
            "brings the horse back to guard the king",
            "馬を自陣に引きつけて、玉の守りに利かせます",
        ),
        (PieceType::GOLD | PieceType::SILVER, None) => Reason::new(
            evidence,
            format!("adds a {piece} to the king's guards"),
            format!("自陣に{piece_ja}を打って、玉の守りを固めます"),
        ),
        (PieceType::GOLD | PieceType::SILVER, Some(_)) => Reason::new(
            evidence,
            format!("brings the {piece} closer to guard the king"),
            format!("{piece_ja}を玉に寄せて、守りを固めます"),
        ),
        _ => return None,
    };
    Some(reason.pointing_at([king]))
}
