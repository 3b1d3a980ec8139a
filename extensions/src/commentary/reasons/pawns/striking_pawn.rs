//! 叩きの歩: a pawn is dropped on the head of a piece, where it can be taken.

use shogi::PieceType;

use super::contact::{faced_piece, is_free_pawn_drop, rank_reached};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::is_hanging;
use crate::commentary::reasons::tactics::displacement::any_displacement;
use crate::commentary::reasons::tactics::follow_up::any_follow_up;
use crate::commentary::reasons::tactics::offer::Offer;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "striking_pawn",
    weight: 56,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "7k1/9/7g1/9/9/9/9/9/K8 b P 1",
            line: "P*2d 2c2d",
            english: "is a striking pawn: after Gx24, the gold is drawn away from its king",
            japanese: "叩きの歩で、△同金なら金が玉から離れます",
        },
        Example::Fires {
            position: "8k/1r7/9/9/9/9/9/9/K8 b P 1",
            line: "P*8c 8b8c",
            english: "is a striking pawn: after Rx83, the rook is lifted off its rank",
            japanese: "叩きの歩で、△同飛なら飛車の横利きがそれます",
        },
        Example::Fires {
            position: "9/1r7/7k1/9/9/9/9/9/K8 b BP 1",
            line: "P*8c 8b8c B*5f",
            english: "is a striking pawn: after Rx83, B*56 is a fork of the king and the rook",
            japanese: "叩きの歩で、△同飛なら▲５六角の王手飛車があります",
        },
        // A supported pawn that shuts a rook out of one's own camp is a plain defence.
        Example::Silent { position: "8k/9/9/9/9/1r7/9/2G6/K8 b P 1", line: "P*8g" },
        Example::Silent { position: "7k1/9/7g1/9/9/9/9/9/K8 b P 1", line: "P*2e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !is_free_pawn_drop(evidence) {
        return None;
    }
    let struck = faced_piece(evidence).filter(|it| it.kind.demote() != PieceType::PAWN)?;
    // Nearer home, a supported pawn only drives a piece back.
    let is_strike = match rank_reached(evidence) {
        ..=4 => true,
        5 | 6 => is_hanging(&evidence.after, evidence.mv.to_sq()) || evidence.after.in_check(),
        _ => false,
    };
    if !is_strike {
        return None;
    }
    let offer = Offer::of(evidence)?;
    let reason = match any_follow_up(&offer).or_else(|| any_displacement(&offer)) {
        Some(point) => offer.reason("is a striking pawn", "叩きの歩で", point),
        None => Reason::new(
            evidence,
            format!("is a striking pawn that puts the question to the {}", EN.piece(struck.kind)),
            format!("{}の頭への叩きの歩で、応手を問います", JA.piece(struck.kind)),
        ),
    };
    Some(reason.called("a striking pawn", "叩きの歩").pointing_at([struck.square]))
}
