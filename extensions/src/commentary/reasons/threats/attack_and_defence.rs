//! 攻防手: one move meets a threat and makes one.

use mate::Verdict;

use crate::Text;
use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "attack_and_defence",
    weight: 80,
    find,
    #[cfg(test)]
    examples: &[
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h 1c1d", line: "6i7h" },
        Example::Fires {
            position: "ln1R3nl/6+rk1/p2p3pp/1s2+S2s1/1p1P1p3/2p6/PP1S1PN1P/2G2G1+b1/LN1KP3L w Gbg5p 86",
            line: "3b5b",
            english: "both meets Rx81+ and threatens to win a rook with +Rx61",
            japanese: "▲８一飛成を受けながら、△６一龍から飛車を取る手を見せる攻防手です",
        },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let stops_mate = evidence.threatened_mate_after == Some(Verdict::NoMate);
    let (aim, made) = evidence.new_threat()?;
    if evidence.captured.is_some() || !stops_mate && evidence.threat_still_works() != Some(false) {
        return None;
    }
    let met = evidence.threat_before?;
    let theirs = quote::moves(&met.origin(evidence.position), &met.line[..1]);
    let (ours, goal) =
        (quote::moves(&aim.passed, &made.line[..1]), made.achievement.as_ref()?.as_aim());
    let defence = if origin(evidence.mv) == Some(met.line[0].to_sq()) {
        let (english, japanese) = (EN.piece(evidence.piece), JA.piece(evidence.piece));
        Text::new(format!("saves the {english}"), format!("{japanese}を逃げ"))
    } else {
        Text::new(format!("meets {}", theirs.english), format!("{}を受け", theirs.japanese))
    };
    let reason = Reason::new(
        evidence,
        format!("both {} and threatens to {} with {}", defence.english, goal.english, ours.english),
        format!(
            "{}ながら、{}から{}手を見せる攻防手です",
            defence.japanese, ours.japanese, goal.japanese
        ),
    );
    Some(
        reason
            .shown_after_pass(&made.line)
            .pointing_at([met.line[0].to_sq(), made.line[0].to_sq()]),
    )
}
