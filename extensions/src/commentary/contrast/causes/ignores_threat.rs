//! 手抜き: the opponent carries out what it was threatening before the move.

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::commentary::quote;
use crate::concepts::material::is_notable;
use crate::language::{EN, JA};

pub(super) const CAUSE: Cause = Cause {
    name: "ignores_threat",
    weight: 70,
    needs_harm: true,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "startpos moves 7g7f 3c3d 7i6h 1c1d",
            played: "9g9f 2b8h+",
            best: "6g6f",
            threatened: "2b8h+",
            says: Some((
                "leaves the attack on the bishop unanswered",
                "角取りの受けになっていません",
            )),
        },
        Example {
            position: "startpos moves 7g7f 8c8d 2g2f 8d8e",
            played: "9g9f 8e8f",
            best: "8h7g",
            threatened: "8e8f",
            says: Some(("does not meet the threat of P-86", "△８六歩の狙いを受けていません")),
        },
        Example {
            position: "startpos moves 7g7f 3c3d 7i6h 1c1d",
            played: "9g9f 1d1e",
            best: "6g6f",
            threatened: "2b8h+",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    let threat = *mistake.threatened?.first()?;
    let comes = mistake.played.moves[mistake.first_free_reply_index()?] == threat;
    if !comes {
        return None;
    }
    let passed = mistake.position.after_pass()?;
    let cause = match passed.captured_by(threat).filter(|&kind| is_notable(kind)) {
        Some(attacked) => FoundCause::new(
            format!("leaves the attack on the {} unanswered", EN.piece(attacked)),
            format!("{}取りの受けになっていません", JA.piece(attacked)),
            &[threat.to_sq()],
        ),
        None => {
            let mv = quote::moves(&passed, &[threat]);
            FoundCause::new(
                format!("does not meet the threat of {}", mv.english),
                format!("{}の狙いを受けていません", mv.japanese),
                &[threat.to_sq()],
            )
        }
    };
    Some(cause)
}
