//! The piece that has moved was blocking the rook, bishop or lance that refutes it.

use shogi::attacks;

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CAUSE: Cause = Cause {
    name: "opens_line",
    weight: 82,
    needs_harm: true,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "startpos moves 7i6h 3c3d",
            played: "7g7f 2b8h+",
            best: "6i7h",
            threatened: "",
            says: Some(("opens the line of the bishop on 22", "２二の角の利きを通してしまいます")),
        },
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "7i6h 2b8h+",
            best: "2g2f",
            threatened: "",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    let (position, reply) = (mistake.position, mistake.reply()?);
    let (vacated, from) = (origin(mistake.mv())?, origin(reply)?);
    let attacker = position.piece_on(from)?;
    let reach = attacks(attacker, from, position.occupied());
    if !reach.test(vacated) || reach.test(reply.to_sq()) || mistake.is_taken() {
        return None;
    }
    let kind = attacker.piece_type();
    Some(FoundCause::new(
        format!("opens the line of the {} on {}", EN.piece(kind), EN.square(from)),
        format!("{}の{}の利きを通してしまいます", JA.square(from), JA.piece(kind)),
        &[vacated, from],
    ))
}
