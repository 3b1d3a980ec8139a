//! 囲い: the move completes a castle.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::formation::Castle;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "castle",
    weight: 30,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f",
            line: "7a7b",
            english: "forming a Half Mino castle",
            japanese: "片美濃囲いに組みます",
        },
        // It stood already.
        Example::Silent {
            position: "startpos moves 7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f 7a7b 9g9f",
            line: "9c9d",
        },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let name = Castle::of(&evidence.after, evidence.mover)?.name;
    if Castle::of(evidence.position, evidence.mover).map(|it| it.name) == Some(name)
        || !evidence.is_quiet()
    {
        return None;
    }
    Some(Reason::new(
        evidence,
        format!("forming {}", name.of(EN)),
        format!("{}に組みます", name.of(JA)),
    ))
}
