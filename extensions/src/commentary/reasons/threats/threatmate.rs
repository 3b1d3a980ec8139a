//! 詰めろ and 必至: the move threatens mate.

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::threat::ThreatKind;
use crate::language::JA;

pub(super) const CONCEPT: Concept = Concept {
    name: "threatmate",
    weight: 100,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/9/4P4/9/9/9/9/4K4 b Gs 1",
            line: "5d5c+",
            english: "threatens mate in 1 (G*52)",
            japanese: "後手玉への詰めろです（次に▲５二金までの1手詰）",
        },
        Example::Fires {
            position: "7k1/9/9/7P1/9/9/9/9/K8 b 2G 1",
            line: "2d2c+",
            english: "is brinkmate: mate in 1 (G*22) cannot be stopped",
            japanese: "後手玉への必至です（次に▲２二金までの1手詰）",
        },
        Example::Silent { position: "4k4/9/9/9/4P4/9/9/9/4K4 b Gs 1", line: "5e5d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let threat = evidence.mating_threat_after.as_ref().filter(|threat| threat.follows_pass())?;
    let mate = quote::mate(&threat.origin(&evidence.after), &threat.line);
    let (english, noun, name) = match threat.kind {
        ThreatKind::Brinkmate => {
            (format!("is brinkmate: {} cannot be stopped", mate.english), "brinkmate", "必至")
        }
        _ => (format!("threatens {}", mate.english), "a threat of mate", "詰めろ"),
    };
    let japanese = format!("{}玉への{name}です（次に{}）", JA.side(!evidence.mover), mate.japanese);
    let reason = Reason::new(evidence, english, japanese).called(noun, name).proved();
    Some(reason.shown_after_pass(&threat.line).pointing_at(evidence.after.king(!evidence.mover)))
}
