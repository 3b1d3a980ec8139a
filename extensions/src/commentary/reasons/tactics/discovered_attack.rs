//! 素抜き and 空き王手: a piece steps off a line with check, and no answer saves the second target.

use shogi::PieceType;

use super::board::{all_pieces, targets_of, winning_capture};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::attacks_from;
use crate::concepts::material::origin;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "discovered_attack",
    weight: 82,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "9/1r7/5k3/9/1B7/9/9/1R7/K8 b - 1",
            line: "8e7f",
            english: "checks, and wins the rook on 82 by a discovered attack",
            japanese: "王手をかけて、８二の飛車を素抜きます",
        },
        // The move is no check, so the rook has time.
        Example::Silent { position: "9/1r7/5k3/9/1B7/9/9/1R7/K8 b - 1", line: "8e7d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, square) = (&evidence.after, evidence.mv.to_sq());
    let vacated = origin(evidence.mv)?;
    if !after.in_check() {
        return None;
    }
    let uncovered_by =
        |from| attacks_from(after, from).and_not(attacks_from(evidence.position, from));
    let rear = all_pieces(after, evidence.mover).find(|it| {
        it.square != square
            && attacks_from(after, it.square).test(vacated)
            && uncovered_by(it.square).intersects(after.occupied_by(!evidence.mover))
    })?;
    let uncovered = uncovered_by(rear.square);
    let is_discovered_check = uncovered.test(after.king(!evidence.mover)?);
    let target = if is_discovered_check {
        targets_of(after, square).into_iter().find(|it| it.kind != PieceType::KING)?
    } else {
        targets_of(after, rear.square).into_iter().find(|it| uncovered.test(it.square))?
    };
    let replies = after.legal_moves();
    if replies.iter().any(|&reply| winning_capture(after, reply, target.square).is_none()) {
        return None;
    }
    let reply = *evidence.replies().first().or(replies.iter().next())?;
    let capture = winning_capture(after, reply, target.square)?;
    let english = format!("the {} on {}", EN.piece(target.kind), EN.square(target.square));
    let japanese = format!("{}の{}", JA.square(target.square), JA.piece(target.kind));
    let reason = if is_discovered_check {
        let english = format!("wins {english} by a discovered check");
        Reason::new(evidence, english, format!("空き王手で、{japanese}に当てます"))
            .called("a discovered check", "空き王手")
    } else {
        let english = format!("checks, and wins {english} by a discovered attack");
        Reason::new(evidence, english, format!("王手をかけて、{japanese}を素抜きます"))
            .called("a discovered attack", "素抜き")
    };
    Some(reason.shown_by(&[reply, capture]).pointing_at([rear.square, target.square]))
}
