//! 受け: the move meets a threat of mate.

use engine::WinRate;
use mate::Verdict;

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    name: "mate_defence",
    weight: 95,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/9/9/9/9/4p4/9/4K4 b g 1",
            line: "5i4i",
            english: "stops the mate",
            japanese: "詰めろを解く受けです",
        },
        // Without the gold there was no threat.
        Example::Silent { position: "4k4/9/9/9/9/9/4p4/9/4K4 b p 1", line: "5i4i" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let reason = match evidence.threatened_mate_after.as_ref()? {
        Verdict::NoMate => {
            Reason::new(evidence, "stops the mate", "詰めろを解く受けです").proved().shown_by(&[])
        }
        // The solver could not tell, but the search sees no loss.
        Verdict::Unknown if evidence.line.score.win_rate() > WinRate::new(0.1) => {
            Reason::new(evidence, "meets the threat of mate", "詰めろを受ける手です")
        }
        _ => return None,
    };
    Some(reason.defensive().pointing_at([evidence.threat_before?.line[0].to_sq()]))
}
