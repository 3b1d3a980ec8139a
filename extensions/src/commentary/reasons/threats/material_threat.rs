//! 狙い: the move makes a new threat to win material. A search after a pass shows it.

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::threat::Threat;
use crate::concepts::gain::pieces_in_japanese;

pub(super) const CONCEPT: Concept = Concept {
    name: "material_threat",
    weight: 60,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 8c8d 7i6h",
            line: "3c3d",
            english: "threatening to win a bishop with Bx88+",
            japanese: "次に△８八角成で角を取る狙いです",
        },
        // The bishop could be taken already.
        Example::Silent { position: "startpos moves 7g7f 3c3d 7i6h", line: "1c1d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let aim = evidence.aim()?;
    let threat = Threat::to_win_material(&aim.passed, &aim.line)?;
    let was_possible = evidence.position.is_legal(threat.line[0]);
    if was_possible || !evidence.is_quiet() {
        return None;
    }
    let (gain, line) = (threat.gain.as_ref()?, quote::moves(&aim.passed, &threat.line));
    let english = format!("threatening to win {} with {}", gain.in_english(), line.english);
    let japanese =
        format!("次に{}で{}を取る狙いです", line.japanese, pieces_in_japanese(&gain.won));
    Some(Reason::new(evidence, english, japanese).shown_after_pass(&threat.line))
}
