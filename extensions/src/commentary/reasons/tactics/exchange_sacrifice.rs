//! 切る: a rook or bishop is given for a lesser piece.

use super::board::is_hanging;
use super::displacement::{MAX_GUARD_DISTANCE, king_exposure};
use super::follow_up::decisive_follow_up;
use super::offer::Offer;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{is_general, is_major, rank_for};
use crate::concepts::material::is_notable;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "exchange_sacrifice",
    weight: 66,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "7k1/6s2/5g3/9/9/9/9/5R3/K8 b - 1",
            line: "4h4c+ 3b4c",
            english: "gives the rook for the gold, to strip the king of a guard",
            japanese: "飛車を切って、守りの金をはがします",
        },
        // The gold is free.
        Example::Silent { position: "7k1/9/5g3/9/9/9/9/5R3/K8 b - 1", line: "4h4c+" },
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h2b+ 3a2b" },
    ],
};

/// A gold or silver this near to its king, and on its own side of the board, is a defender.
const MAX_DEFENDER_DISTANCE: i8 = 3;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (given, won, square) = (evidence.piece, evidence.captured?, evidence.mv.to_sq());
    let is_for_less = is_major(given) && !is_major(won) && is_notable(won.demote());
    let is_lost = evidence.is_taken() || is_hanging(&evidence.after, square);
    if !is_for_less || !is_lost || evidence.position.in_check() {
        return None;
    }
    let offer = Offer::of(evidence)?;
    let english = format!("gives the {} for the {}", EN.piece(given), EN.piece(won));
    let cut = format!("{}を切って", JA.piece(given));
    let won_in_japanese = format!("{cut}{}を取り", JA.piece(won));
    let king = evidence.after.king(!evidence.mover)?;
    let is_defender = is_general(won)
        && square.distance(king) <= MAX_DEFENDER_DISTANCE
        && rank_for(evidence.mover, square) <= 4;
    let reason = if let Some(point) = decisive_follow_up(&offer) {
        offer.reason(&english, &won_in_japanese, point)
    } else if is_defender {
        Reason::new(
            evidence,
            format!("{english}, to strip the king of a guard"),
            format!("{cut}、守りの{}をはがします", JA.piece(won)),
        )
        .pointing_at([king])
    } else if is_attacker(evidence) {
        Reason::new(
            evidence,
            format!("{english}, to be rid of an attacker"),
            format!("{cut}、自玉に迫る{}を取り除きます", JA.piece(won)),
        )
    } else {
        offer.reason(&english, &won_in_japanese, king_exposure(&offer)?)
    };
    let noun = format!("a sacrifice of the {} for the {}", EN.piece(given), EN.piece(won));
    Some(reason.called(noun, format!("{}切り", JA.piece(given))))
}

/// Whether the captured piece stood near the mover's king.
fn is_attacker(evidence: &Evidence) -> bool {
    let king = evidence.after.king(evidence.mover);
    king.is_some_and(|king| king.distance(evidence.mv.to_sq()) <= MAX_GUARD_DISTANCE)
}
