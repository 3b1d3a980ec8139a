//! 囲い崩し: the guard that captures the piece is drawn away from its king.

use shogi::PieceType;

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::is_general;
use crate::concepts::king_safety::guards;
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "guard_lure",
    weight: 47,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "7k1/6g2/9/9/9/9/9/9/K8 b 2RGN 60",
            line: "N*4c 3b4c",
            english: "draws the gold away from the king after Gx43",
            japanese: "△同金と取らせて、守りの金を玉から引き離します",
        },
        // The gold stays next to its king.
        Example::Silent { position: "7k1/6g2/9/9/9/9/9/9/K8 b 2RGS 60", line: "S*2b 3b2b" },
    ],
};

/// With less than this, the piece is thrown away and no attack follows.
const MIN_WIN_RATE: f32 = 0.3;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, opponent, to) = (&evidence.after, !evidence.mover, evidence.mv.to_sq());
    if !evidence.is_taken() || evidence.position.in_check() || evidence.captured.is_some() {
        return None;
    }
    let reply = evidence.replies()[0];
    let (from, king, guard) = (origin(reply)?, after.king(opponent)?, after.mover_of(reply));
    let is_drawn_off = is_general(guard)
        && guards(after, opponent).contains(&from)
        && to.distance(king) > from.distance(king);
    // A pawn dropped on a piece's head has a name of its own, 叩きの歩.
    if evidence.piece == PieceType::PAWN && evidence.mv.is_drop() && from.file() == to.file() {
        return None;
    }
    if !is_drawn_off
        || Phase::of(evidence.position) == Phase::Opening
        || evidence.line.score.win_rate().get() < MIN_WIN_RATE
    {
        return None;
    }
    let quoted = quote::moves(after, &[reply]);
    let reason = Reason::new(
        evidence,
        format!("draws the {} away from the king after {}", EN.piece(guard), quoted.english),
        format!("{}と取らせて、守りの{}を玉から引き離します", quoted.japanese, JA.piece(guard)),
    );
    Some(reason.shown_by(&[reply]).pointing_at([from, king]))
}
