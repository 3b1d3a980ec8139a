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
            position: "lnsgkg1nl/9/ppppppppp/1r7/4s4/4B4/PP1PPPPPP/7R1/LNSGKGSNL b Pb 1",
            line: "5f6e",
            english: "both saves the bishop and threatens to make a horse with Bx43+",
            japanese: "角を逃げながら、▲４三角成から馬を作る手を見せる攻防手です",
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
