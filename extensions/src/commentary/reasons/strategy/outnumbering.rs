//! 数の攻め: the move makes the attackers of a square more than its defenders.

use shogi::Square;

use super::counting::Count;
use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacks_from, file_for, kind_on, rank_for};
use crate::concepts::material::worth;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "outnumbering",
    weight: 48,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "4k4/9/6spp/9/7P1/7S1/9/7R1/4K4 b - 1",
            line: "2f1e",
            english: "outnumbers the defenders of 24, 3 against 2",
            japanese: "２四の地点の利きを3対2にする、数の攻めです",
        },
        // The gold makes it three against three.
        Example::Silent { position: "4k4/9/6spp/6g2/7P1/7S1/9/7R1/4K4 b - 1", line: "2f1e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    if !evidence.is_quiet() || !is_safe(evidence) || evidence.captured.is_some() {
        return None;
    }
    let targets = Square::iter().filter(|&square| rank_for(mover, square) <= 5);
    let (square, count) = targets
        .map(|square| (square, Count::on(after, square, mover)))
        .filter(|(square, count)| {
            // A pawn and a rook against one pawn only make an exchange of pawns.
            let least_defenders = if after.piece_on(*square).is_some() { 1 } else { 2 };
            count.breaks_through
                && numbers_decide(evidence, *square, count)
                && count.defending.len() >= least_defenders
                && count.attacking.contains(&evidence.mv.to_sq())
        })
        .filter(|(square, count)| {
            let before = Count::on(position, *square, mover);
            before.attacking.len() <= before.defending.len()
                && before.attacking.len() < count.attacking.len()
        })
        .max_by_key(|(_, count)| count.attacking.len())?;
    let (attacking, defending) = (count.attacking.len(), count.defending.len());
    let (place, place_ja) = (EN.square(square), JA.square(square));
    let reason = Reason::new(
        evidence,
        format!("outnumbers the defenders of {place}, {attacking} against {defending}"),
        format!("{place_ja}の地点の利きを{attacking}対{defending}にする、数の攻めです"),
    );
    let reason = reason
        .called(format!("an attack by numbers on {place}"), format!("{place_ja}への数の攻め"));
    Some(reason.pointing_at([square]).pointing_at(count.attacking))
}

/// They do not if a cheaper piece attacks the target, or if the target can take the piece that has come.
fn numbers_decide(evidence: &Evidence, target: Square, count: &Count) -> bool {
    let (after, mover) = (&evidence.after, evidence.mover);
    let Some(victim) = kind_on(after, !mover, target) else {
        // A piece that promotes, or any that bears on the edge, adds to a pawn's square by chance.
        let promotes = kind_on(after, mover, evidence.mv.to_sq()) != Some(evidence.piece);
        return !promotes && !matches!(file_for(mover, target), 1 | 9);
    };
    let mut kinds = count.attacking.iter().filter_map(|&from| kind_on(after, mover, from));
    kinds.all(|kind| worth(kind) >= worth(victim))
        && !attacks_from(after, target).test(evidence.mv.to_sq())
}
