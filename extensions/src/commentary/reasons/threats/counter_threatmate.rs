//! 詰めろ逃れの詰めろ: the move lifts a threat of mate, and makes one.

use mate::Verdict;

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    name: "counter_threatmate",
    weight: 105,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/9/9/9/9/4p4/9/4K4 b BGg 1",
            line: "B*8e",
            english: "stops the mate and threatens mate in 1 (G*52)",
            japanese: "詰めろ逃れの詰めろです（次に▲５二金までの1手詰）",
        },
        Example::Silent { position: "4k4/9/9/9/9/9/4p4/9/4K4 b BGg 1", line: "B*6g" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let threat = evidence.mating_threat_after.as_ref().filter(|threat| threat.follows_pass())?;
    if evidence.threatened_mate_after != Some(Verdict::NoMate) {
        return None;
    }
    let mate = quote::mate(&threat.origin(&evidence.after), &threat.line);
    let english = format!("stops the mate and threatens {}", mate.english);
    let reason =
        Reason::new(evidence, english, format!("詰めろ逃れの詰めろです（次に{}）", mate.japanese));
    let kings = shogi::Color::iter().filter_map(|color| evidence.after.king(color));
    Some(reason.proved().shown_after_pass(&threat.line).pointing_at(kings))
}
