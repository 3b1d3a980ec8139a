//! 腹銀: a silver goes beside the enemy king, where it gives no check but takes squares from it.

use shogi::PieceType;

use super::board::is_hanging;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacks_from, rank_for};

pub(super) const CONCEPT: Concept = Concept {
    name: "belly_silver",
    weight: 62,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8l/7k1/5G3/9/9/9/9/9/K8 b S 1",
            line: "S*3b",
            english: "is a belly silver that narrows the king's escape",
            japanese: "腹銀で、玉の逃げ道を狭めます",
        },
        // The king takes the silver.
        Example::Silent { position: "8l/7k1/9/9/9/9/9/9/K8 b S 1", line: "S*3b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square, mover) = (&evidence.after, evidence.mv.to_sq(), evidence.mover);
    let king = after.king(!mover)?;
    let is_beside = square.distance(king) == 1 && rank_for(mover, square) == rank_for(mover, king);
    let drops_silver = evidence.piece == PieceType::SILVER && evidence.mv.is_drop();
    if !drops_silver || !is_beside || !evidence.is_quiet() || is_hanging(after, square) {
        return None;
    }
    let covered = attacks_from(after, square) & attacks_from(after, king);
    let exits = covered.and_not(after.occupied());
    let (english, japanese) = if exits.any() {
        ("is a belly silver that narrows the king's escape", "腹銀で、玉の逃げ道を狭めます")
    } else {
        ("is a belly silver that attacks the king's guards", "腹銀で、玉のそばの守り駒に迫ります")
    };
    let reason = Reason::new(evidence, english, japanese).called("a belly silver", "腹銀");
    Some(reason.pointing_at([king]).pointing_at(exits.iter()))
}
