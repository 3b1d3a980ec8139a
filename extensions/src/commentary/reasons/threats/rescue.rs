//! The move saves an attacked piece, by moving it or by meeting the attack.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{MIN_NOTABLE, exchange_gain, origin};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "rescue",
    weight: 71,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 7i6h 1c1d",
            line: "8h7g",
            english: "moves the attacked bishop to safety",
            japanese: "当たりになっている角を逃げる手です",
        },
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 7i6h 1c1d",
            line: "6g6f",
            english: "meets the attack on the bishop",
            japanese: "角取りを受ける手です",
        },
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h 1c1d", line: "9g9f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, opponent) = (evidence.position, !evidence.mover);
    // A capture is better told as what it takes.
    if position.in_check() || evidence.captured.is_some() || evidence.is_taken() {
        return None;
    }
    let own = position.pieces().filter(|(_, piece)| piece.color() == evidence.mover);
    let (target, piece) =
        own.max_by_key(|&(square, _)| exchange_gain(position, square, opponent))?;
    let moves_away = origin(evidence.mv) == Some(target);
    let square_now = if moves_away { evidence.mv.to_sq() } else { target };
    if exchange_gain(position, target, opponent) < MIN_NOTABLE
        || exchange_gain(&evidence.after, square_now, opponent) > 0
    {
        return None;
    }
    let (english, japanese) = (EN.piece(piece.piece_type()), JA.piece(piece.piece_type()));
    let reason = if moves_away {
        Reason::new(
            evidence,
            format!("moves the attacked {english} to safety"),
            format!("当たりになっている{japanese}を逃げる手です"),
        )
    } else {
        Reason::new(
            evidence,
            format!("meets the attack on the {english}"),
            format!("{japanese}取りを受ける手です"),
        )
    };
    Some(reason.defensive().pointing_at([target]))
}
