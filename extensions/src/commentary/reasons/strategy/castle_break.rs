//! 囲い崩し: the move takes a gold or a silver that guards the king.

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::is_general;
use crate::concepts::formation::Castle;
use crate::concepts::king_safety::guards;
use crate::concepts::material::is_recapture;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "castle_break",
    weight: 56,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "ln1g3+R1/1ks1g4/1ppp5/p8/9/9/9/9/8K b - 60",
            line: "2a6a 7b6a",
            english: "breaks the Mino castle by taking its gold",
            japanese: "守りの金をはがして、美濃囲いを崩します",
        },
        Example::Fires {
            position: "6sk1/6g2/9/6L2/9/9/9/9/K8 b - 60",
            line: "3d3b+ 3a3b",
            english: "strips the king of a guard, the gold",
            japanese: "守りの金をはがして、後手玉を薄くします",
        },
        // The gold is far from its king.
        Example::Silent { position: "6sk1/1g7/9/1L7/9/9/9/9/K8 b - 60", line: "8d8b+" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, opponent, to) = (evidence.position, !evidence.mover, evidence.mv.to_sq());
    let guard = evidence.captured.filter(|&kind| is_general(kind))?;
    // A piece that has just captured is taken back for its own sake.
    if !guards(position, opponent).contains(&to)
        || is_recapture(position, evidence.mv)
        || position.in_check()
    {
        return None;
    }
    let reason = match Castle::of(position, opponent).filter(|castle| castle.squares.contains(&to))
    {
        Some(castle) => Reason::new(
            evidence,
            format!(
                "breaks the {} by taking its {}",
                castle.name.without_article(EN),
                EN.piece(guard)
            ),
            format!("守りの{}をはがして、{}を崩します", JA.piece(guard), castle.name.of(JA)),
        ),
        None => Reason::new(
            evidence,
            format!("strips the king of a guard, the {}", EN.piece(guard)),
            format!("守りの{}をはがして、{}玉を薄くします", JA.piece(guard), JA.side(opponent)),
        ),
    };
    let reason = reason.called(
        format!("the capture of the guarding {}", EN.piece(guard)),
        format!("守りの{}をはがす攻め", JA.piece(guard)),
    );
    Some(reason.pointing_at(position.king(opponent)))
}
