//! The move guards the square where the opponent's rook's pawn is about to break in.

use shogi::{Piece, PieceType, attacks, coordinates};

use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::attackers;

pub(super) const CONCEPT: Concept = Concept {
    name: "rook_pawn_defence",
    weight: 52,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "startpos moves 7g7f 8c8d 2g2f 8d8e",
            line: "8h7g",
            english: "stops the rook's pawn from breaking in with P-86",
            japanese: "△８六歩からの飛車先の攻めを受けています",
        },
        Example::Silent { position: "startpos moves 7g7f 8c8d", line: "8h7g" },
        Example::Silent { position: "startpos moves 7g7f 8c8d 2g2f 8d8e", line: "6i7h" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    let (position, after, opponent) = (evidence.position, &evidence.after, !evidence.mover);
    let is = |square, kind| position.piece_on(square) == Some(Piece::from_parts(opponent, kind));
    let passed = position.after_pass()?;
    // The pawn steps up to ours, with its rook right behind it.
    let push = passed.legal_moves().iter().copied().find(|&push| {
        let has_rook_behind = || {
            attackers(position, push.from_sq(), opponent, position.occupied())
                .any(|(rook, _)| is(rook, PieceType::ROOK) && rook.file() == push.to_sq().file())
        };
        !push.is_drop()
            && is(push.from_sq(), PieceType::PAWN)
            && coordinates(push.to_sq(), opponent).1 == 4
            && has_rook_behind()
    })?;
    let (square, to) = (push.to_sq(), evidence.mv.to_sq());
    let guards = |position: &shogi::Position| {
        Vec::from_iter(
            attackers(position, square, evidence.mover, position.occupied()).map(|(_, kind)| kind),
        )
    };
    let is_new_guard = attacks(after.piece_on(to)?, to, after.occupied()).test(square);
    if guards(position) != [PieceType::PAWN]
        || guards(after).len() < 2
        || !is_new_guard
        || !evidence.is_quiet()
    {
        return None;
    }
    let mv = quote::moves(&passed, &[push]);
    let reason = Reason::new(
        evidence,
        format!("stops the rook's pawn from breaking in with {}", mv.english),
        format!("{}からの飛車先の攻めを受けています", mv.japanese),
    );
    Some(reason.pointing_at([square, push.from_sq()]))
}
