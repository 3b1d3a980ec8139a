//! 角道, 飛車先: a piece steps out of the way of its own bishop or rook.

use shogi::PieceType;

use super::moved_piece::flees;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacks_from, is_major, kind_on, pieces_of, rank_for};
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "line_opening",
    weight: 28,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos",
            line: "7g7f",
            english: "opens the bishop's diagonal as far as 33",
            japanese: "角道を開けて、３三まで利きを通します",
        },
        Example::Fires {
            position: "k8/9/7p1/9/9/7S1/9/7R1/K8 b - 40",
            line: "2f3e",
            english: "opens the rook's file as far as 23",
            japanese: "飛車先を軽くして、２三まで利きを通します",
        },
        Example::Silent { position: "startpos", line: "9g9f" },
    ],
};

/// A line counts as opened if it reaches this rank, in the opponent's half.
const MAX_END_RANK: usize = 4;
const MIN_SQUARES_OPENED: u32 = 2;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    let from = origin(evidence.mv)?;
    if evidence.involves_check() || flees(evidence) || evidence.captured.is_some() {
        return None;
    }
    let mut behind = pieces_of(position, mover).filter(|&(square, kind)| {
        is_major(kind) && rank_for(mover, square) > rank_for(mover, from)
    });
    behind.find_map(|(square, kind)| {
        let opened = attacks_from(after, square).and_not(attacks_from(position, square));
        let end = opened.iter().min_by_key(|&end| rank_for(mover, end))?;
        if opened.count() < MIN_SQUARES_OPENED
            || rank_for(mover, end) > MAX_END_RANK
            || kind_on(after, mover, end).is_some()
        {
            return None;
        }
        let (line, line_ja) = match kind {
            PieceType::BISHOP => ("diagonal", "角道を開けて"),
            PieceType::HORSE => ("diagonal", "馬の筋を開けて"),
            PieceType::ROOK => ("file", "飛車先を軽くして"),
            _ => return None,
        };
        let reason = Reason::new(
            evidence,
            format!("opens the {}'s {line} as far as {}", EN.piece(kind), EN.square(end)),
            format!("{line_ja}、{}まで利きを通します", JA.square(end)),
        );
        Some(reason.pointing_at([square, end]))
    })
}
