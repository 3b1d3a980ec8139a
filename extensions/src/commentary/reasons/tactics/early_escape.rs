//! 早逃げ: the king steps away from an attack before it is checked.

use shogi::{PieceType, Position, Square};

use super::board::{Placed, attacks_from, pieces_of};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "early_escape",
    weight: 58,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8k/9/9/9/9/9/2+p6/4K4/9 b gs 80",
            line: "5h4h",
            english: "is an early escape, away from the tokin on 77",
            japanese: "玉の早逃げで、７七のと金の攻めから先に遠ざかります",
        },
        Example::Silent { position: "8k/9/9/9/9/9/1+p7/4K4/9 b gs 80", line: "5h6i" },
        // The king is in check.
        Example::Silent { position: "8k/9/9/9/9/9/3+p5/4K4/9 b gs 80", line: "5h4h" },
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "5i6h" },
    ],
};

/// A king under less pressure than this has nothing to flee from.
const MIN_PRESSURE: i32 = 3;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, mv) = (evidence.position, evidence.mv);
    let is_free_step =
        evidence.piece == PieceType::KING && evidence.captured.is_none() && !position.in_check();
    if !is_free_step || Phase::of(position) == Phase::Opening {
        return None;
    }
    let enemies: Vec<Placed> =
        pieces_of(position, !evidence.mover).filter(|it| it.kind != PieceType::KING).collect();
    let before = |enemy: &Placed| pressure(position, *enemy, mv.from_sq());
    let relief = |enemy: &Placed| before(enemy) - pressure(&evidence.after, *enemy, mv.to_sq());
    if enemies.iter().map(before).sum::<i32>() < MIN_PRESSURE
        || enemies.iter().map(relief).sum::<i32>() <= 0
    {
        return None;
    }
    let fled = enemies.iter().max_by_key(|enemy| (relief(enemy), before(enemy)))?;
    let reason = Reason::new(
        evidence,
        format!(
            "is an early escape, away from the {} on {}",
            EN.piece(fled.kind),
            EN.square(fled.square)
        ),
        format!(
            "玉の早逃げで、{}の{}の攻めから先に遠ざかります",
            JA.square(fled.square),
            JA.piece(fled.kind)
        ),
    );
    Some(reason.pointing_at([fled.square]))
}

/// How hard `enemy` presses a king on `king`: by how near it stands, and how near it attacks.
fn pressure(position: &Position, enemy: Placed, king: Square) -> i32 {
    let closeness = |square: Square| (4 - i32::from(square.distance(king))).max(0);
    let nearest_attack = attacks_from(position, enemy.square).iter().map(closeness).max();
    closeness(enemy.square) + (nearest_attack.unwrap_or(0) - 1).max(0)
}
