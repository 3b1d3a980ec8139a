//! 早逃げ: the king steps away from an attack before it is checked.

use mate::Verdict;
use shogi::{HAND_KINDS, Move, PieceType, Position, Square};

use super::board::{Placed, all_pieces, can_be_traded, pieces_on};
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::Phase;
use crate::concepts::board::{attacks_from, neighbours};
use crate::concepts::material::{is_notable, worth};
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
        // The king goes to meet the tokin.
        Example::Silent { position: "8k/9/9/9/9/9/9/2+p1K4/9 b gs 80", line: "5h6g" },
        // The king is in check.
        Example::Silent { position: "8k/9/9/9/9/9/3+p5/4K4/9 b gs 80", line: "5h4h" },
        Example::Silent { position: "startpos moves 7g7f 3c3d", line: "5i6h" },
    ],
};

/// Before the endgame, a king has something to flee from only if it is under this much pressure,
/// or if the opponent holds this many pieces other than pawns.
const MIN_PRESSURE: i32 = 3;
const MIN_PIECES_IN_HAND: u32 = 2;
/// A piece that presses less than this is not named as the attacker.
const MIN_ATTACKERS_PRESSURE: i32 = 2;

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, mv, opponent) = (evidence.position, evidence.mv, !evidence.mover);
    if evidence.piece != PieceType::KING || evidence.captured.is_some() || position.in_check() {
        return None;
    }
    if matches!(evidence.threatened_mate_after, Some(Verdict::NoMate)) {
        let english = "is an early escape, out of the mating net";
        return Some(Reason::new(evidence, english, "玉の早逃げで、詰み筋から先に逃れます"));
    }
    let enemies: Vec<Placed> =
        all_pieces(position, opponent).filter(|it| it.kind != PieceType::KING).collect();
    let before = |enemy: &Placed| pressure(position, *enemy, mv.from_sq());
    let relief = |enemy: &Placed| before(enemy) - pressure(&evidence.after, *enemy, mv.to_sq());
    let notable_kinds = HAND_KINDS.into_iter().filter(|&kind| is_notable(kind));
    let held: u32 = notable_kinds.map(|kind| position.in_hand(opponent, kind)).sum();
    let is_in_danger = match Phase::of(position) {
        Phase::Opening => false,
        Phase::Middlegame => {
            held >= MIN_PIECES_IN_HAND || enemies.iter().map(before).sum::<i32>() >= MIN_PRESSURE
        }
        Phase::Endgame => true,
    };
    if !is_in_danger {
        return None;
    }
    let fled = enemies
        .iter()
        .filter(|enemy| relief(enemy) > 0 && before(enemy) >= MIN_ATTACKERS_PRESSURE)
        .max_by_key(|enemy| (relief(enemy), before(enemy), worth(enemy.kind)));
    if let Some(&enemy) = fled {
        return Some(fleeing_from(evidence, enemy));
    }
    // A king that leaves no attacker behind and walks up to one is fighting it.
    let newly_touched = neighbours(mv.to_sq()).and_not(neighbours(mv.from_sq()));
    if pieces_on(position, newly_touched, opponent).any(|it| it.kind != PieceType::PAWN) {
        return None;
    }
    dodging_check(evidence).or_else(|| {
        let english = "is an early escape, before the pieces in hand can attack";
        let japanese = "玉の早逃げで、持ち駒で迫られる前に玉をかわします";
        (held >= MIN_PIECES_IN_HAND).then(|| Reason::new(evidence, english, japanese))
    })
}

fn fleeing_from(evidence: &Evidence, enemy: Placed) -> Reason {
    let Placed { square, kind } = enemy;
    let english = format!("the {} on {}", EN.piece(kind), EN.square(square));
    let danger = if kind == PieceType::PAWN {
        "拠点".to_owned()
    } else {
        format!("{}の攻め", JA.piece(kind))
    };
    Reason::new(
        evidence,
        format!("is an early escape, away from {english}"),
        format!("玉の早逃げで、{}の{danger}から先に遠ざかります", JA.square(square)),
    )
    .pointing_at([square])
}

/// The opponent had a check with a safe piece, which is a check no longer.
fn dodging_check(evidence: &Evidence) -> Option<Reason> {
    let (passed, after) = (evidence.position.after_pass()?, &evidence.after);
    let is_dodged = |check: &Move| {
        passed.gives_check(*check)
            && !can_be_traded(&passed.after(*check), check.to_sq())
            && !(after.is_legal(*check) && after.gives_check(*check))
    };
    let check = passed.legal_moves().iter().copied().find(is_dodged)?;
    let english = "is an early escape, before the checks begin";
    let reason = Reason::new(evidence, english, "玉の早逃げで、王手の筋を先にかわします");
    Some(reason.pointing_at([check.to_sq()]))
}

/// How hard `enemy` presses a king on `king`: by how near it stands, and how near it attacks.
fn pressure(position: &Position, enemy: Placed, king: Square) -> i32 {
    if enemy.kind == PieceType::PAWN && enemy.square.distance(king) > 2 {
        return 0;
    }
    let closeness = |square: Square| (4 - i32::from(square.distance(king))).max(0);
    let nearest_attack = attacks_from(position, enemy.square).iter().map(closeness).max();
    closeness(enemy.square) + (nearest_attack.unwrap_or(0) - 1).max(0)
}
