//! 先手: the move attacks a piece, and the line has the opponent attend to it. If it does not, the
//! attack alone is told.

use shogi::attacks;

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{MIN_NOTABLE, exchange_gain, origin};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "tempo",
    weight: 58,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/4r4/9/9/9/9/K8 b S 1",
            line: "S*4e 5d5a",
            english: "attacks the rook, and so keeps the turn",
            japanese: "飛車取りの先手です",
        },
        Example::Fires {
            position: "k8/9/9/4r4/9/9/9/9/K8 b S 1",
            line: "S*4e 9a8a",
            english: "attacks the rook",
            japanese: "飛車取りです",
        },
        Example::Silent { position: "k8/9/9/4r4/9/9/9/9/K8 b S 1", line: "S*3e 5d5a" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square) = (&evidence.after, evidence.mv.to_sq());
    if !evidence.is_quiet() {
        return None;
    }
    let reached = attacks(after.piece_on(square)?, square, after.occupied())
        & after.occupied_by(!evidence.mover);
    let target =
        reached.iter().max_by_key(|&target| exchange_gain(after, target, evidence.mover))?;
    let is_new = exchange_gain(after, target, evidence.mover) >= MIN_NOTABLE
        && exchange_gain(evidence.position, target, evidence.mover) == 0;
    let &reply = evidence.replies().first()?;
    let is_attended_to = origin(reply) == Some(target)
        || exchange_gain(&after.after(reply), target, evidence.mover) == 0;
    if !is_new {
        return None;
    }
    let kind = after.piece_on(target)?.piece_type();
    let (effect, effect_ja) =
        if is_attended_to { (", and so keeps the turn", "の先手") } else { ("", "") };
    let reason = Reason::new(
        evidence,
        format!("attacks the {}{effect}", EN.piece(kind)),
        format!("{}取り{effect_ja}です", JA.piece(kind)),
    );
    Some(
        reason
            .called(
                format!("an attack on the {}", EN.piece(kind)),
                format!("{}取り", JA.piece(kind)),
            )
            .pointing_at([target]),
    )
}
