//! 戦法: the move shows which strategy the rook has chosen.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::formation::Formation;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "rook_strategy",
    weight: 25,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 6g6f 8c8d",
            line: "2h6h",
            english: "choosing Fourth File Rook",
            japanese: "四間飛車に構えます",
        },
        Example::Silent { position: "startpos moves 7g7f 3c3d 6g6f 8c8d 2h6h 8d8e", line: "8h7g" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let name = Formation::of(&evidence.after).strategy(evidence.mover)?;
    let was_chosen = Formation::of(evidence.position).strategy(evidence.mover) == Some(name);
    if was_chosen || !evidence.is_quiet() {
        return None;
    }
    Some(Reason::new(
        evidence,
        format!("choosing {}", name.of(EN)),
        format!("{}に構えます", name.of(JA)),
    ))
}
