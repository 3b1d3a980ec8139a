//! What a pawn faces after its move, and what becomes of it.

use shogi::{Move, PieceType, Position, Square};

use crate::commentary::quote;
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::{
    Placed, ahead, all_pieces, best_capture, file, file_in_japanese, moves_to, pieces_on,
};
use crate::commentary::reasons::tactics::offer::{Offer, Point};
use crate::concepts::board::{attacks_from, rank_for};
use crate::concepts::material::immediate_gain;
use crate::language::{EN, JA};

/// Whether the move drops a pawn, and not in order to block a check.
pub(super) fn is_free_pawn_drop(evidence: &Evidence) -> bool {
    evidence.piece == PieceType::PAWN && evidence.mv.is_drop() && !evidence.position.in_check()
}

/// Whether the move advances a pawn without capturing or promoting, and not to block a check.
pub(super) fn is_free_pawn_push(evidence: &Evidence) -> bool {
    evidence.piece == PieceType::PAWN
        && !evidence.mv.is_drop()
        && !evidence.mv.is_promotion()
        && evidence.captured.is_none()
        && !evidence.position.in_check()
}

/// The rank that the move goes to, as the mover sees it.
pub(super) fn rank_reached(evidence: &Evidence) -> usize {
    rank_for(evidence.mover, evidence.mv.to_sq())
}

/// The enemy piece that the pawn attacks.
pub(super) fn faced_piece(evidence: &Evidence) -> Option<Placed> {
    let after = &evidence.after;
    pieces_on(after, attacks_from(after, evidence.mv.to_sq()), !evidence.mover).next()
}

/// The capture of the pawn by the enemy pawn that it faces.
pub(super) fn offer_to_pawn<'a, 'e>(evidence: &'a Evidence<'e>) -> Option<Offer<'a, 'e>> {
    let after = &evidence.after;
    let mut captures = moves_to(after, evidence.mv.to_sq()).into_iter();
    let capture = captures.find(|&mv| after.mover_of(mv) == PieceType::PAWN)?;
    Some(Offer::taken_by(evidence, capture))
}

/// The move that takes the taker back without loss: the line's, or else the best on the board.
pub(super) fn safe_recapture(offer: &Offer) -> Option<Move> {
    let square = offer.capture.to_sq();
    let recapture = match *offer.evidence.replies() {
        [reply, next, ..] if reply == offer.capture && next.to_sq() == square => return Some(next),
        _ => best_capture(&offer.taken, square)?,
    };
    (immediate_gain(&offer.taken, recapture) > 0).then_some(recapture)
}

/// Whether the line lets the opponent keep the pawn for the mover's next two moves.
pub(super) fn is_given_in_line(offer: &Offer) -> bool {
    match *offer.evidence.replies() {
        [reply, ref later @ ..] if reply == offer.capture && !later.is_empty() => {
            later.iter().take(3).all(|mv| mv.to_sq() != reply.to_sq())
        }
        _ => false,
    }
}

/// Whether a pawn that is dropped against an enemy pawn is a 継ぎ歩 rather than a 合わせ: it follows up
/// a pawn that was given on its file, file_in_japanese, or it meets a lifted pawn in front of the mover's rook.
pub(super) fn joins_earlier_pawn(evidence: &Evidence) -> bool {
    let (position, square) = (evidence.position, evidence.mv.to_sq());
    let Some(faced) = ahead(square, evidence.mover) else { return false };
    let has_just_given_pawn = position.last_move().is_some_and(|last| {
        file(last.to_sq()) == file(square) && came_by_taking_pawn(position, last.to_sq())
    });
    let follows_pawn = has_just_given_pawn || came_by_taking_pawn(position, faced);
    match rank_reached(evidence) {
        ..=4 => follows_pawn,
        5 => follows_pawn || has_rook_behind(evidence),
        _ => false,
    }
}

/// Whether the mover had a rook further back on the move's file.
pub(super) fn has_rook_behind(evidence: &Evidence) -> bool {
    let (square, mover) = (evidence.mv.to_sq(), evidence.mover);
    all_pieces(evidence.position, mover).any(|it| {
        it.kind == PieceType::ROOK
            && file(it.square) == file(square)
            && rank_for(mover, it.square) > rank_for(mover, square)
    })
}

/// Whether the last move of the game to `square` captured a pawn.
fn came_by_taking_pawn(position: &Position, square: Square) -> bool {
    let mut earlier = position.clone();
    for played in position.moves().rev() {
        earlier.undo();
        if let Some(mv) = played
            && mv.to_sq() == square
        {
            return earlier.captured_by(mv).is_some_and(|kind| kind.demote() == PieceType::PAWN);
        }
    }
    false
}

/// The mover takes the taker back, and so gains ground with a piece.
pub(super) fn advance_by_recapture(offer: &Offer) -> Option<Point> {
    let recapture = safe_recapture(offer)?;
    let (kind, mover) = (offer.taken.mover_of(recapture), offer.evidence.mover);
    if kind == PieceType::KING
        || rank_for(mover, recapture.to_sq()) >= rank_for(mover, recapture.from_sq())
    {
        return None;
    }
    let quoted = quote::moves(&offer.taken, &[recapture]);
    let point = Point::new(
        format!("{} brings the {} forward", quoted.english, EN.piece(kind)),
        format!("{}と{}を前に出せます", quoted.japanese, JA.piece(kind)),
    );
    Some(point.shown_by(&[recapture]).pointing_at([recapture.from_sq()]))
}

/// With its pawn gone, the mover may drop one on that file.
pub(super) fn file_free_for_drop(offer: &Offer) -> Point {
    let square = offer.capture.to_sq();
    Point::new(
        format!("file {} is free for a pawn drop", file(square)),
        format!("{}に歩が利くようになります", file_in_japanese(square)),
    )
}
