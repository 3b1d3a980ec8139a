//! 王手は追う手: the check only drives the king away, and the best move is no such check.

use shogi::PieceType;

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::commentary::quote;

pub(super) const CAUSE: Cause = Cause {
    name: "chases_king",
    weight: 50,
    needs_harm: false,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "4k4/9/9/9/9/9/9/9/K8 b GL 1",
            played: "L*5e 5a4b",
            best: "G*5c",
            threatened: "",
            says: Some((
                "only chases the king away, by K-42",
                "「王手は追う手」で、△４二玉と逃げられます",
            )),
        },
        Example {
            position: "4k4/9/9/9/9/9/9/9/K8 b GL 1",
            played: "G*5b 5a5b",
            best: "G*5c",
            threatened: "",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    let (after, reply) = (mistake.after(), mistake.reply()?);
    let king_runs = after.in_check()
        && after.mover_of(reply) == PieceType::KING
        && after.captured_by(reply).is_none();
    if !king_runs || mistake.position.gives_check(mistake.best.moves[0]) {
        return None;
    }
    let escape = quote::moves(&after, &[reply]);
    Some(
        FoundCause::new(
            format!("only chases the king away, by {}", escape.english),
            format!("「王手は追う手」で、{}と逃げられます", escape.japanese),
            &[reply.to_sq()],
        )
        .naming_reply(),
    )
}
