//! 手抜き: the move leaves the opponent's threat standing, to capture or to threaten more itself.

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{is_notable, is_recapture};

pub(super) const CONCEPT: Concept = Concept {
    name: "counterattack",
    weight: 57,
    find,
    #[cfg(test)]
    examples: &[
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h 1c1d", line: "6i7h" },
        Example::Fires {
            position: "4k4/9/9/4P4/7s1/6R2/9/9/K8 b G 1",
            line: "5d5c+",
            english: "leaves Sx36 unanswered, to attack first",
            japanese: "△３六銀の狙いを手抜いて攻め合う手です",
        },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let threat = evidence.threat_before.filter(|threat| threat.gain().is_some())?;
    let is_capture =
        evidence.captured.is_some_and(is_notable) && !is_recapture(evidence.position, evidence.mv);
    let attacks =
        is_capture || evidence.mating_threat_after.is_some() || evidence.new_threat().is_some();
    if !attacks || !evidence.threat_still_works()? {
        return None;
    }
    let mv = quote::moves(&threat.origin(evidence.position), &threat.line[..1]);
    let reason = Reason::new(
        evidence,
        format!("leaves {} unanswered, to attack first", mv.english),
        format!("{}の狙いを手抜いて攻め合う手です", mv.japanese),
    );
    Some(reason.pointing_at([threat.line[0].to_sq()]))
}
