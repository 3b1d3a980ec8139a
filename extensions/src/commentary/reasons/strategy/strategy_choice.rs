//! 戦法: the move shows which strategy its side has chosen.

use shogi::PieceType;

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::formation::{Formation, Strategy};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "strategy_choice",
    weight: 36,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 3c3d 6g6f 8c8d",
            line: "2h6h",
            english: "chooses Fourth File Rook",
            japanese: "四間飛車に構えます",
        },
        Example::Fires {
            position: "startpos moves 2g2f 3c3d 2f2e 2b3c 3i3h 4a3b",
            line: "3h2g",
            english: "starts Climbing Silver, to break through on the rook's file",
            japanese: "棒銀に出て、飛車先の突破を目指します",
        },
        Example::Silent { position: "startpos moves 7g7f 3c3d 6g6f 8c8d 2h6h 8d8e", line: "8h7g" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !evidence.is_quiet() || evidence.captured.is_some() {
        return None;
    }
    let chosen = |position| Formation::of(position).chosen_strategy(evidence.mover);
    let strategy = chosen(&evidence.after)?;
    if chosen(evidence.position) == Some(strategy) {
        return None;
    }
    let (name, name_ja) = (strategy.name().of(EN), strategy.name().of(JA));
    Some(match strategy {
        Strategy::ClimbingSilver => Reason::new(
            evidence,
            format!("starts {name}, to break through on the rook's file"),
            format!("{name_ja}に出て、飛車先の突破を目指します"),
        ),
        Strategy::Ishida if evidence.piece == PieceType::PAWN => {
            Reason::new(evidence, format!("heads for the {name}"), format!("{name_ja}を目指します"))
        }
        _ => Reason::new(evidence, format!("chooses {name}"), format!("{name_ja}に構えます")),
    })
}
