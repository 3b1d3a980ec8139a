//! 詰めろ and 必至: the move threatens mate. It may lift a threat of mate from its own king too.

use mate::Verdict;

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::threat::ThreatKind;
use crate::language::JA;

pub(super) const CONCEPT: Concept = Concept {
    name: "mating_attack",
    weight: 100,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/9/4P4/9/9/9/9/4K4 b Gs 1",
            line: "5d5c+",
            english: "which threatens mate in 1 (G*52)",
            japanese: "後手玉に詰めろがかかります（次に▲５二金までの1手詰）",
        },
        Example::Fires {
            position: "7k1/9/9/7P1/9/9/9/9/K8 b 2G 1",
            line: "2d2c+",
            english: "which is brinkmate: mate in 1 (G*22) cannot be stopped",
            japanese: "後手玉に必至がかかります（次に▲２二金までの1手詰）",
        },
        Example::Fires {
            position: "4k4/9/9/9/9/9/4p4/9/4K4 b BGg 1",
            line: "B*8e",
            english: "which stops the mate and threatens mate in 1 (G*52)",
            japanese: "詰めろ逃れの詰めろになります（次に▲５二金までの1手詰）",
        },
        Example::Silent { position: "4k4/9/9/9/4P4/9/9/9/4K4 b Gs 1", line: "5e5d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let threat = evidence.mating_threat_after.as_ref()?;
    // If the move only answers a check, the threat may have stood there already.
    if !threat.follows_pass() || evidence.position.in_check() {
        return None;
    }
    let mate = quote::mate(&threat.origin(&evidence.after), &threat.line);
    let (attack, name) = match threat.kind {
        ThreatKind::Brinkmate => {
            (format!("is brinkmate: {} cannot be stopped", mate.english), "必至")
        }
        _ => (format!("threatens {}", mate.english), "詰めろ"),
    };
    let (english, japanese) = if evidence.threatened_mate_after == Some(Verdict::NoMate) {
        (format!("which stops the mate and {attack}"), format!("詰めろ逃れの{name}になります"))
    } else {
        (format!("which {attack}"), format!("{}玉に{name}がかかります", JA.side(!evidence.mover)))
    };
    let japanese = format!("{japanese}（次に{}）", mate.japanese);
    Some(Reason::new(evidence, english, japanese).proved().shown_after_pass(&threat.line))
}
