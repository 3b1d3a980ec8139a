//! The move makes a strong follow-up possible, or backs it up. A search after a pass shows it.

use shogi::attacks;

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;

pub(super) const CONCEPT: Concept = Concept {
    name: "preparation",
    weight: 20,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 8c8d 7i6h",
            line: "3c3d",
            english: "preparing Bx88+",
            japanese: "次に△８八角成を狙います",
        },
        Example::Silent { position: "startpos", line: "1g1f" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !evidence.is_quiet() {
        return None;
    }
    let aim = evidence.aim()?;
    let (follow_up, square) = (aim.line.moves[0], evidence.mv.to_sq());
    let reach = attacks(evidence.after.piece_on(square)?, square, evidence.after.occupied());
    if evidence.position.is_legal(follow_up) && !reach.test(follow_up.to_sq()) {
        return None;
    }
    let next = quote::moves(&aim.passed, &[follow_up]);
    let reason = Reason::new(
        evidence,
        format!("preparing {}", next.english),
        format!("次に{}を狙います", next.japanese),
    );
    Some(reason.shown_after_pass(&[follow_up]))
}
