//! 数の受け: the move adds a defender to a square where the attackers were more.

use shogi::Square;

use super::counting::Count;
use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::rank_for;
use crate::concepts::material::exchange_gain;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "matching_numbers",
    weight: 46,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 8c8d 2g2f 8d8e",
            line: "8h7g",
            english: "adds a defender to 86, making it 2 against 2",
            japanese: "８六の地点に利きを足して、2対2の数で受けます",
        },
        // Nothing attacks the square yet.
        Example::Silent { position: "startpos moves 7g7f 8c8d", line: "8h7g" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    if !evidence.is_quiet() || !is_safe(evidence) || evidence.captured.is_some() {
        return None;
    }
    let mut own_half = Square::iter().filter(|&square| {
        rank_for(mover, square) >= 5 && position.piece_on(square) == after.piece_on(square)
    });
    let (square, count) = own_half.find_map(|square| {
        let before = Count::on(position, square, !mover);
        if !before.breaks_through || before.attacking.len() < 2 {
            return None;
        }
        let count = Count::on(after, square, !mover);
        let is_met = count.defending.contains(&evidence.mv.to_sq())
            && count.defending.len() > before.defending.len()
            && count.defending.len() == count.attacking.len()
            && exchange_gain(after, square, !mover) == 0;
        is_met.then_some((square, count))
    })?;
    let number = count.defending.len();
    let reason = Reason::new(
        evidence,
        format!("adds a defender to {}, making it {number} against {number}", EN.square(square)),
        format!("{}の地点に利きを足して、{number}対{number}の数で受けます", JA.square(square)),
    );
    Some(reason.defensive().pointing_at([square]).pointing_at(count.attacking))
}
