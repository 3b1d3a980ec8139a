//! 囲い崩し: the move attacks a gold or a silver that guards the king, and would win by taking it.

use super::moved_piece::is_safe;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{attacks_from, is_general, kind_on};
use crate::concepts::formation::Castle;
use crate::concepts::king_safety::guards;
use crate::concepts::material::{exchange_gain, is_notable};
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "attack_on_guard",
    weight: 44,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "ln1g5/1ks1g4/1ppp5/p8/9/9/9/9/8K b N 60",
            line: "N*4d",
            english: "attacks the gold of the Mino castle",
            japanese: "美濃囲いの５二の金を攻めます",
        },
        // Taking the gold would cost the rook.
        Example::Silent { position: "ln1g5/1ks1g4/1ppp5/p8/9/9/9/9/8K b R 60", line: "R*2a" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, mover) = (evidence.position, &evidence.after, evidence.mover);
    if !evidence.is_quiet() || !is_safe(evidence) || evidence.captured.is_some_and(is_notable) {
        return None;
    }
    let attacked = attacks_from(after, evidence.mv.to_sq());
    let (square, guard) = guards(after, !mover).into_iter().find_map(|square| {
        let kind = kind_on(after, !mover, square).filter(|&kind| is_general(kind))?;
        let is_new_target = attacked.test(square)
            && exchange_gain(after, square, mover) > 0
            && exchange_gain(position, square, mover) == 0;
        is_new_target.then_some((square, kind))
    })?;
    let (piece, piece_ja, place_ja) = (EN.piece(guard), JA.piece(guard), JA.square(square));
    let reason = match Castle::of(after, !mover).filter(|castle| castle.squares.contains(&square)) {
        Some(castle) => Reason::new(
            evidence,
            format!("attacks the {piece} of the {}", castle.name.without_article(EN)),
            format!("{}の{place_ja}の{piece_ja}を攻めます", castle.name.of(JA)),
        ),
        None => Reason::new(
            evidence,
            format!("attacks the {piece} that guards the king"),
            format!("玉を守る{place_ja}の{piece_ja}を攻めます"),
        ),
    };
    let reason = reason.called(
        format!("an attack on the guarding {piece}"),
        format!("守りの{piece_ja}を狙う攻め"),
    );
    Some(reason.pointing_at([square]))
}
