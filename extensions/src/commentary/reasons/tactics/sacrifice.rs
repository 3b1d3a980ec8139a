//! 捨て駒: a piece is given for nothing, or for a pawn, and something comes of it.

use engine::WinRate;
use shogi::PieceType;

use super::board::{is_hanging, moves_to};
use super::displacement::king_exposure;
use super::follow_up::decisive_follow_up;
use super::offer::Offer;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::is_notable;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "sacrifice",
    weight: 64,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "9/7k1/9/6G2/9/9/9/9/K8 b RBGS 1",
            line: "S*2a 2b2a",
            english: "gives up the silver: after Kx21, the king is pulled to the back rank",
            japanese: "銀の捨て駒で、△同玉なら玉を下段に落とせます",
        },
        // The bishop is simply lost.
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h4d 2b4d" },
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "8h2b+ 3a2b" },
        // A lance for a knight is a trade.
        Example::Silent { position: "7nk/7s1/9/9/7N1/9/9/9/K8 b L 1", line: "L*1c 2a1c 2e1c+" },
    ],
};

/// A sacrifice that only exposes the king is believed if the mover keeps this win rate.
const MIN_WIN_RATE: f32 = 0.5;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (piece, square) = (evidence.piece, evidence.mv.to_sq());
    let is_for_nothing = evidence.captured.is_none_or(|kind| kind == PieceType::PAWN);
    // A piece that blocks a check is not given by choice.
    if !is_notable(piece.demote())
        || !is_for_nothing
        || evidence.position.in_check()
        || !is_hanging(&evidence.after, square)
    {
        return None;
    }
    let offer = Offer::of(evidence)?;
    let is_trade = offer.taker != PieceType::PAWN && !moves_to(&offer.taken, square).is_empty();
    if is_trade {
        return None;
    }
    let is_sound = evidence.line.score.win_rate() >= WinRate::new(MIN_WIN_RATE);
    let point = match decisive_follow_up(&offer) {
        Some(point) => point,
        None if is_sound => king_exposure(&offer)?,
        None => return None,
    };
    let (english, japanese) = (EN.piece(piece), JA.piece(piece));
    let reason =
        offer.reason(&format!("gives up the {english}"), &format!("{japanese}の捨て駒で"), point);
    Some(reason.called(format!("a {english} sacrifice"), format!("{japanese}捨て")))
}
