//! The move saves an attacked piece, by moving it or by meeting the attack.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{exchange_gain, is_notable, origin};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "rescue",
    weight: 70,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 7i6h 1c1d",
            line: "8h7g",
            english: "moving the attacked bishop to safety",
            japanese: "当たりになっている角を逃がします",
        },
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 7i6h 1c1d",
            line: "6g6f",
            english: "meeting the attack on the bishop",
            japanese: "角取りを受けます",
        },
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h 1c1d", line: "9g9f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let threat = evidence.threat_before.filter(|threat| threat.gain.is_some())?;
    let (target, opponent) = (threat.line[0].to_sq(), !evidence.mover);
    let kind = evidence.position.piece_on(target)?.piece_type();
    let was_attacked = exchange_gain(evidence.position, target, opponent) > 0;
    let moves_away = origin(evidence.mv) == Some(target);
    let square_now = if moves_away { evidence.mv.to_sq() } else { target };
    if !is_notable(kind)
        || !was_attacked
        || exchange_gain(&evidence.after, square_now, opponent) > 0
    {
        return None;
    }
    let (english, japanese) = (EN.piece(kind), JA.piece(kind));
    Some(if moves_away {
        Reason::new(
            evidence,
            format!("moving the attacked {english} to safety"),
            format!("当たりになっている{japanese}を逃がします"),
        )
    } else {
        Reason::new(
            evidence,
            format!("meeting the attack on the {english}"),
            format!("{japanese}取りを受けます"),
        )
    })
}
