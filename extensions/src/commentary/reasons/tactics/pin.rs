//! The move pins a piece to its king, with a piece that is safe itself.

use shogi::attacks;

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{exchange_gain, is_notable};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "pin",
    weight: 40,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8k/7g1/9/9/9/9/9/9/K8 b B 1",
            line: "B*5e",
            english: "pinning the gold to the king",
            japanese: "後手玉をにらんで金を釘付けにします",
        },
        Example::Silent { position: "8k/7p1/9/9/9/9/9/9/K8 b B 1", line: "B*5e" },
        Example::Silent { position: "8k/7g1/9/4p4/9/9/9/9/K8 b B 1", line: "B*5e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square, opponent) = (&evidence.after, evidence.mv.to_sq(), !evidence.mover);
    if !evidence.is_quiet() || exchange_gain(after, square, opponent) > 0 {
        return None;
    }
    let (piece, king) = (after.piece_on(square)?, after.king(opponent)?);
    let attacked = after.occupied_by(opponent) & attacks(piece, square, after.occupied());
    let pinned = (attacked & after.king_blockers(opponent)).iter().find(|&shield| {
        let mut occupied = after.occupied();
        occupied.clear(shield);
        attacks(piece, square, occupied).test(king)
    })?;
    let kind = after.piece_on(pinned)?.piece_type();
    if !is_notable(kind) {
        return None;
    }
    Some(Reason::new(
        evidence,
        format!("pinning the {} to the king", EN.piece(kind)),
        format!("{}玉をにらんで{}を釘付けにします", JA.side(opponent), JA.piece(kind)),
    ))
}
