//! 詰み: the move is a check that mates, however it is answered.

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::threat::ThreatKind;

pub(super) const CONCEPT: Concept = Concept {
    name: "mate",
    weight: 120,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/4P4/9/9/9/9/9/4K4 b G 1",
            line: "G*5b",
            english: "forces mate in 1 (G*52)",
            japanese: "▲５二金までの1手詰です",
        },
        Example::Silent { position: "4k4/9/4P4/9/9/9/9/9/4K4 b G 1", line: "G*4b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let rest = match &evidence.mating_threat_after {
        Some(threat) if threat.kind == ThreatKind::Mate => &threat.line[..],
        _ if evidence.after.in_check() && evidence.after.legal_moves().is_empty() => &[],
        _ => return None,
    };
    let mate = quote::mate(evidence.position, &[&[evidence.mv], rest].concat());
    let reason =
        Reason::new(evidence, format!("forces {}", mate.english), format!("{}です", mate.japanese));
    Some(reason.proved().shown_by(rest).pointing_at(evidence.after.king(!evidence.mover)))
}
