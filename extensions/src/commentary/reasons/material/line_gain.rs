//! What the move's line achieves: material, a promotion, a breach in the castle, a threat of mate.

use engine::WinRate;

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::achievement::{Kind, as_gains, forcing_plies, most_telling};
use crate::concepts::material::is_recapture;

pub(super) const CONCEPT: Concept = Concept {
    name: "line_gain",
    weight: 84,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4r3k/9/4s4/9/9/9/9/9/K8 b L 1",
            line: "L*5e 5c4d 5e5a+",
            english: "gets to win a rook after S-44 Lx51+",
            japanese: "以下△４四銀▲５一香成で飛車得になります",
        },
        Example::Fires {
            position: "k8/9/9/4P4/9/9/9/9/K8 b - 1",
            line: "5d5c+ 9a9b",
            english: "gets to make a tokin",
            japanese: "と金を作れます",
        },
        Example::Silent { position: "4r3k/9/4s4/9/9/9/9/9/K8 b L 1", line: "L*5e 5a4a 9i8i" },
    ],
};

/// What a side that is losing picks up later in its line is not the point of its move.
const MIN_RATE_FOR_LATER_GAINS: WinRate = WinRate::new(0.25);

fn find(evidence: &Evidence) -> Option<Reason> {
    let is_losing = evidence.line.score.win_rate() < MIN_RATE_FOR_LATER_GAINS;
    let forcing = forcing_plies(evidence.position, &evidence.line.moves, !evidence.mover);
    let reach = if is_losing { forcing.min(3) } else { forcing };
    let mut achievements = evidence.achievements().to_vec();
    // What the move itself captures or threatens has its own concept, and taking back is no gain.
    let takes_back = is_recapture(evidence.position, evidence.mv);
    achievements.retain(|achievement| match achievement.kind {
        _ if achievement.plies > reach => false,
        Kind::Material(_) | Kind::Pawns | Kind::MajorPiece { .. } if takes_back => false,
        Kind::Material(_) | Kind::Threatmate | Kind::StripsGuard(_) => achievement.plies > 1,
        _ => true,
    });
    let told = most_telling(achievements);
    let (gains, plies) = (as_gains(&told), told.last()?.plies);
    let reason = if plies == 1 {
        Reason::new(evidence, format!("gets to {}", gains.english), gains.japanese)
    } else {
        let line = quote::moves(&evidence.after, &evidence.replies()[..plies - 1]);
        Reason::new(
            evidence,
            format!("gets to {} after {}", gains.english, line.english),
            format!("以下{}で{}", line.japanese, gains.japanese),
        )
    };
    Some(reason.achieving(told))
}
