//! 狙い: the move makes a new threat. A search after a pass shows it.

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    name: "new_threat",
    weight: 62,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 8c8d 7i6h",
            line: "3c3d",
            english: "threatens to win a bishop with Bx88+",
            japanese: "次に△８八角成で角を取る狙いです",
        },
        // The bishop could be taken already.
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h", line: "1c1d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (aim, threat) = evidence.new_threat()?;
    let (line, achievement) =
        (quote::moves(&aim.passed, &threat.line), threat.achievement.as_ref()?);
    let goal = achievement.as_aim();
    let reason = Reason::new(
        evidence,
        format!("threatens to {} with {}", goal.english, line.english),
        format!("次に{}で{}狙いです", line.japanese, goal.japanese),
    );
    Some(
        reason
            .shown_after_pass(&threat.line)
            .pointing_at([threat.line[0].to_sq(), achievement.square]),
    )
}
