//! 入玉: the move takes from an advanced enemy king its last way forward.

use shogi::{Position, Square};

use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacker_count, neighbours, rank_for};
use crate::language::JA;

pub(super) const CONCEPT: Concept = Concept {
    name: "stopping_entry",
    weight: 49,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "9/9/9/9/7k1/9/9/9/K8 b G 120",
            line: "G*2g",
            english: "bars the king's way into the camp",
            japanese: "後手玉の上部を押さえて、入玉を阻みます",
        },
        // The king is still at home.
        Example::Silent { position: "7k1/9/9/9/9/9/9/9/K8 b G 120", line: "G*2c" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, opponent) = (evidence.position, !evidence.mover);
    let king = position.king(opponent).filter(|&king| matches!(rank_for(opponent, king), 4 | 5))?;
    let ways_forward = |position: &Position| -> Vec<Square> {
        let steps = neighbours(king).and_not(position.occupied_by(opponent)).iter();
        steps
            .filter(|&step| rank_for(opponent, step) < rank_for(opponent, king))
            .filter(|&step| attacker_count(position, step, !opponent) == 0)
            .collect()
    };
    let closed = ways_forward(position);
    if closed.is_empty()
        || !ways_forward(&evidence.after).is_empty()
        || !is_safe(evidence)
        || position.in_check()
    {
        return None;
    }
    let reason = Reason::new(
        evidence,
        "bars the king's way into the camp",
        format!("{}玉の上部を押さえて、入玉を阻みます", JA.side(opponent)),
    );
    Some(reason.pointing_at([king]).pointing_at(closed))
}
