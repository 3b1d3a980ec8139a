//! 入玉: the king heads for the enemy camp by a way that is open, or enters it.

use shogi::PieceType;

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{file_for, pieces_of, rank_for};
use crate::concepts::material::origin;

pub(super) const CONCEPT: Concept = Concept {
    name: "entering_king",
    weight: 50,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/9/9/7K1/9/9/9 b GS 120",
            line: "2f2e",
            english: "heads for the enemy camp, where the king is hard to mate",
            japanese: "上部へ抜け出して、入玉を目指します",
        },
        Example::Fires {
            position: "k8/9/9/7K1/9/9/9/9/9 b GS 120",
            line: "2d2c",
            english: "takes the king into the enemy camp, where it is hard to mate",
            japanese: "敵陣に入って入玉し、寄せられにくくします",
        },
        // Golds and silvers bar the way.
        Example::Silent { position: "k8/6gs1/6sg1/9/9/7K1/9/9/9 b GS 120", line: "2f2e" },
    ],
};

/// A king whose side has less than this is being hunted, and is not getting away.
const MIN_WIN_RATE: f32 = 0.4;
/// The way is open if no more enemy pieces than this, pawns and lances aside, stand in it.
const MAX_PIECES_IN_THE_WAY: usize = 1;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, mover, to) = (&evidence.after, evidence.mover, evidence.mv.to_sq());
    let (from_rank, rank) = (rank_for(mover, origin(evidence.mv)?), rank_for(mover, to));
    let advances = evidence.piece == PieceType::KING && rank < from_rank && (3..=5).contains(&rank);
    if !advances || evidence.line.score.win_rate().get() < MIN_WIN_RATE {
        return None;
    }
    let in_the_way = pieces_of(after, !mover).filter(|&(square, kind)| {
        !matches!(kind, PieceType::PAWN | PieceType::LANCE)
            && rank_for(mover, square) <= rank
            && file_for(mover, square).abs_diff(file_for(mover, to)) <= 2
    });
    if in_the_way.count() > MAX_PIECES_IN_THE_WAY {
        return None;
    }
    Some(if rank == 3 {
        Reason::new(
            evidence,
            "takes the king into the enemy camp, where it is hard to mate",
            "敵陣に入って入玉し、寄せられにくくします",
        )
    } else {
        Reason::new(
            evidence,
            "heads for the enemy camp, where the king is hard to mate",
            "上部へ抜け出して、入玉を目指します",
        )
    })
}
