//! The piece that has moved was guarding the square where the refutation lands.

use shogi::attacks;

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::concepts::material::{immediate_gain, origin};
use crate::language::{EN, JA};

pub(super) const CAUSE: Cause = Cause {
    name: "removes_defender",
    weight: 80,
    needs_harm: true,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "7i6h 2b8h+",
            best: "2g2f",
            threatened: "",
            says: Some((
                "leaves the bishop on 88 without the silver's support",
                "８八の角から銀の紐が外れます",
            )),
        },
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "7i7h 2b8h+",
            best: "2g2f",
            threatened: "",
            says: Some((
                "leaves the bishop on 88 without the silver's support",
                "８八の角から銀の紐が外れます",
            )),
        },
        Example {
            position: "startpos moves 7g7f 3c3d",
            played: "6i7h 2b8h+",
            best: "2g2f",
            threatened: "",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    let (position, after, reply) = (mistake.position, mistake.after(), mistake.reply()?);
    let (from, to, target) = (origin(mistake.mv())?, mistake.mv().to_sq(), reply.to_sq());
    let guarded = attacks(position.piece_on(from)?, from, position.occupied()).test(target);
    let guards = attacks(after.piece_on(to)?, to, after.occupied()).test(target);
    if !guarded || guards || mistake.is_taken() {
        return None;
    }
    // The guard must have mattered: before the move, the refutation would have gained less.
    let passed = position.after_pass().filter(|passed| passed.is_legal(reply))?;
    if immediate_gain(&passed, reply) >= immediate_gain(&after, reply) {
        return None;
    }
    let piece = position.mover_of(mistake.mv());
    let (english, japanese) = match after.captured_by(reply) {
        Some(loose) => (
            format!(
                "leaves the {} on {} without the {}'s support",
                EN.piece(loose),
                EN.square(target),
                EN.piece(piece)
            ),
            format!(
                "{}の{}から{}の紐が外れます",
                JA.square(target),
                JA.piece(loose),
                JA.piece(piece)
            ),
        ),
        None => (
            format!("takes the {}'s guard off {}", EN.piece(piece), EN.square(target)),
            format!("{}の地点から{}の利きが外れます", JA.square(target), JA.piece(piece)),
        ),
    };
    Some(FoundCause::new(english, japanese, &[from, target]))
}
