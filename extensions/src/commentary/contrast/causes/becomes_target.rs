//! The piece that has moved is attacked at once by a cheaper one.

use shogi::attacks;

#[cfg(test)]
use super::cause::Example;
use super::cause::{Cause, FoundCause};
use crate::commentary::contrast::mistake::Mistake;
use crate::concepts::material::{MIN_NOTABLE, exchange_gain, is_notable, worth};
use crate::language::{EN, JA};

pub(super) const CAUSE: Cause = Cause {
    name: "becomes_target",
    weight: 60,
    needs_harm: false,
    find,
    #[cfg(test)]
    examples: &[
        Example {
            position: "startpos moves 7g7f 8c8d",
            played: "8h5e 5c5d",
            best: "2g2f",
            threatened: "",
            says: Some(("makes the bishop a target for P-54", "その角が△５四歩の目標になります")),
        },
        Example {
            position: "startpos moves 7g7f 8c8d",
            played: "8h5e 1c1d",
            best: "2g2f",
            threatened: "",
            says: None,
        },
    ],
};

fn find(mistake: &Mistake) -> Option<FoundCause> {
    let (square, reply) = (mistake.mv().to_sq(), mistake.reply()?);
    let attacked = mistake.after().after(reply);
    if mistake.is_taken() {
        return None;
    }
    let (piece, attacker) =
        (attacked.piece_on(square)?.piece_type(), attacked.piece_on(reply.to_sq())?);
    let is_hit = attacks(attacker, reply.to_sq(), attacked.occupied()).test(square);
    let is_dearer = is_notable(piece)
        && worth(piece) > worth(attacker.piece_type())
        && piece != shogi::PieceType::KING;
    if !is_hit || !is_dearer || exchange_gain(&attacked, square, !mistake.mover()) < MIN_NOTABLE {
        return None;
    }
    let mv = crate::commentary::quote::moves(&mistake.after(), &[reply]);
    Some(
        FoundCause::new(
            format!("makes the {} a target for {}", EN.piece(piece), mv.english),
            format!("その{}が{}の目標になります", JA.piece(piece), mv.japanese),
            &[reply.to_sq()],
        )
        .naming_reply(),
    )
}
