//! 送りの手筋: a piece is given with check to send the king away from a piece that it guards, which a
//! rook then takes with check.

use shogi::PieceType;

use super::board::{can_be_traded, moves_to, pieces_on};
use super::offer::{Offer, Point};
use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::attacks_from;
use crate::concepts::material::is_notable;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "sending_off",
    weight: 79,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "7nl/1+R3gk2/5pppp/9/9/9/9/9/K8 b G 1",
            line: "G*2b 3b2b 8b4b",
            english: "sends the king off: after Kx22, +Rx42 takes the gold with check",
            japanese: "送りの手筋で、△同玉なら▲４二龍と王手で金を取れます",
        },
        // The silver guards the gold too.
        Example::Silent { position: "4s2nl/1+R3gk2/5pppp/9/9/9/9/9/K8 b G 1", line: "G*2b 3b2b" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (after, opponent) = (&evidence.after, !evidence.mover);
    if !after.in_check() || evidence.captured.is_some() {
        return None;
    }
    let offer = Offer::of(evidence).filter(|offer| offer.taker == PieceType::KING)?;
    let taken = &offer.taken;
    let guarded = attacks_from(after, offer.capture.from_sq());
    let abandoned = guarded.and_not(attacks_from(taken, offer.capture.to_sq()));
    let blow = pieces_on(after, abandoned, opponent)
        .filter(|it| is_notable(it.kind))
        .flat_map(|it| moves_to(taken, it.square))
        .find(|&mv| {
            taken.mover_of(mv).demote() == PieceType::ROOK
                && taken.gives_check(mv)
                && !can_be_traded(&taken.after(mv), mv.to_sq())
        })?;
    let (won, quoted) = (taken.captured_by(blow)?, quote::moves(taken, &[blow]));
    let point = Point::new(
        format!("{} takes the {} with check", quoted.english, EN.piece(won)),
        format!("{}と王手で{}を取れます", quoted.japanese, JA.piece(won)),
    );
    let point = point.shown_by(&[blow]).pointing_at([blow.to_sq()]);
    let reason = offer.reason("sends the king off", "送りの手筋で", point);
    Some(reason.called("a sacrifice that sends the king off", "送りの手筋"))
}
