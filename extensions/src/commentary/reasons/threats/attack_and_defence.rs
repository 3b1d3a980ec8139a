//! 攻防手: one move meets a threat and makes one.

use mate::Verdict;

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    name: "attack_and_defence",
    weight: 80,
    find,
    #[cfg(test)]
    examples: &[
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h 1c1d", line: "6i7h" },
        Example::Fires {
            position: "8k/2r6/9/9/9/9/4p4/9/4K4 b Bg 1",
            line: "B*9d",
            english: "both meets G*58 and threatens to win a rook with Bx72+",
            japanese: "△５八金を受けながら、▲７二角成から飛車を取る手を見せる攻防手です",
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
    let reason = Reason::new(
        evidence,
        format!(
            "both meets {} and threatens to {} with {}",
            theirs.english, goal.english, ours.english
        ),
        format!(
            "{}を受けながら、{}から{}手を見せる攻防手です",
            theirs.japanese, ours.japanese, goal.japanese
        ),
    );
    Some(
        reason
            .shown_after_pass(&made.line)
            .pointing_at([met.line[0].to_sq(), made.line[0].to_sq()]),
    )
}
