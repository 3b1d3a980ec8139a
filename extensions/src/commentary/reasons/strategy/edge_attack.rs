//! 端攻め: a pawn, a lance, a knight or a silver opens the fight on the enemy king's edge.

use shogi::{Color, PieceType};

#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{ahead_of, attacker_count, file_for, kind_on, rank_for, squares_of};
use crate::concepts::formation::Castle;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "edge_attack",
    weight: 54,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "ln1g5/1ks1g4/1ppp5/p8/9/P8/9/9/L7K b P 40",
            line: "9f9e 9d9e",
            english: "attacks the Mino castle on the edge",
            japanese: "９筋から美濃囲いに迫る端攻めです",
        },
        Example::Fires {
            position: "6gnk/7s1/6pp1/9/9/9/9/9/K8 b L 60",
            line: "L*1c 2a1c",
            english: "attacks the Anaguma castle on the edge",
            japanese: "１筋から穴熊に迫る端攻めです",
        },
        // The king is on the other wing.
        Example::Silent { position: "1k6l/9/9/8p/9/8P/9/9/K7L b P 40", line: "1f1e 1d1e" },
        // The pawn only gains space.
        Example::Silent { position: "7kl/9/8p/9/9/8P/9/9/K7L b P 40", line: "1f1e" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    let (to, king) = (evidence.mv.to_sq(), position.king(!mover)?);
    let (file, rank) = (file_for(mover, to), rank_for(mover, to));
    let is_kings_edge = matches!(file, 1 | 9)
        && file_for(mover, king).abs_diff(file) <= 2
        && rank_for(mover, king) <= 3;
    // On the middle rank, anything but a pawn's push may be the answer to the opponent's edge attack.
    let is_attacking = match evidence.piece {
        PieceType::PAWN if rank == 5 => !evidence.mv.is_drop() && evidence.captured.is_none(),
        PieceType::PAWN | PieceType::LANCE | PieceType::KNIGHT | PieceType::SILVER => {
            (2..=4).contains(&rank)
        }
        _ => false,
    };
    let makes_contact = evidence.captured.is_some()
        || attacker_count(after, to, !mover) > 0 && (rank <= 4 || is_before_enemy(evidence));
    let takes_the_last_mover = position.last_move().is_some_and(|last| last.to_sq() == to);
    if takes_the_last_mover || position.in_check() {
        return None;
    }
    let has_lance = position.in_hand(mover, PieceType::LANCE) > 0
        || squares_of(position, mover, PieceType::LANCE).any(|lance| lance.file() == to.file());
    if !is_kings_edge || !is_attacking || !makes_contact || !has_lance {
        return None;
    }
    let (target, target_ja) = match Castle::of(position, !mover) {
        Some(castle) => (castle.name.without_article(EN), castle.name.of(JA).to_owned()),
        None => ("king", format!("{}玉", JA.side(!mover))),
    };
    let file_ja = if file_for(Color::Black, to) == 1 { '１' } else { '９' };
    let reason = Reason::new(
        evidence,
        format!("attacks the {target} on the edge"),
        format!("{file_ja}筋から{target_ja}に迫る端攻めです"),
    );
    Some(reason.called("an edge attack", "端攻め").pointing_at([king]))
}

fn is_before_enemy(evidence: &Evidence) -> bool {
    let front = ahead_of(evidence.mover, evidence.mv.to_sq());
    front.is_some_and(|front| kind_on(&evidence.after, !evidence.mover, front).is_some())
}
