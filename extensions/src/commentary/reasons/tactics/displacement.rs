//! How the opponent's shape is harmed by taking an offered piece. It is read off the board.

use shogi::{PieceType, Position, Square};

use super::board::{Placed, all_pieces, attacks_behind, pieces_on};
use super::offer::{Offer, Point};
use crate::concepts::board::{attacks_from, is_general, is_major, rank_for};
use crate::concepts::material::attackers;
use crate::language::{EN, JA};

/// A gold or silver this near to its king guards it.
pub(crate) const MAX_GUARD_DISTANCE: i8 = 2;
/// A rook or bishop is blocked if it loses this many squares.
const MIN_BLOCKED_SQUARES: u32 = 2;

/// The gravest harm that the capture does.
pub(crate) fn any_displacement(offer: &Offer) -> Option<Point> {
    king_exposure(offer)
        .or_else(|| blocked_line(offer))
        .or_else(|| loosened_piece(offer))
        .or_else(|| lifted_piece(offer))
}

/// The king is dragged out or to its back rank, or a guard is drawn away from it.
pub(crate) fn king_exposure(offer: &Offer) -> Option<Point> {
    let (from, to) = (offer.capture.from_sq(), offer.capture.to_sq());
    let (after, defender) = (&offer.evidence.after, !offer.evidence.mover);
    if offer.taker == PieceType::KING {
        let guards = |king: Square| {
            let near = |it: &Placed| is_general(it.kind) && it.square.distance(king) == 1;
            all_pieces(after, defender).filter(near).count()
        };
        return if rank_for(defender, to) == 9 && rank_for(defender, from) < 9 {
            Some(Point::new("the king is pulled to the back rank", "玉を下段に落とせます"))
        } else if rank_for(defender, to) < rank_for(defender, from) {
            Some(Point::new("the king is dragged forward", "玉を上に釣り出せます"))
        } else if guards(to) < guards(from) {
            Some(Point::new("the king is drawn away from its guards", "玉が守り駒から離れます"))
        } else {
            None
        };
    }
    let king = after.king(defender)?;
    let was_guard = is_general(offer.taker) && from.distance(king) <= MAX_GUARD_DISTANCE;
    if !was_guard || to.distance(king) <= from.distance(king) {
        return None;
    }
    let point = Point::new(
        format!("the {} is drawn away from its king", EN.piece(offer.taker)),
        format!("{}が玉から離れます", JA.piece(offer.taker)),
    );
    Some(point.pointing_at([king]))
}

/// The taker stands in the way of its own rook or bishop.
pub(crate) fn blocked_line(offer: &Offer) -> Option<Point> {
    let (taken, square) = (&offer.taken, offer.capture.to_sq());
    let blocked = all_pieces(taken, !offer.evidence.mover).find(|it| {
        let was_open = attacks_from(offer.evidence.position, it.square);
        let lost = attacks_behind(taken, it.square, square) & was_open;
        is_major(it.kind) && lost.count() >= MIN_BLOCKED_SQUARES
    })?;
    let point = Point::new(
        format!("the {}'s line is blocked", EN.piece(blocked.kind)),
        format!("{}の利きが止まります", JA.piece(blocked.kind)),
    );
    Some(point.pointing_at([blocked.square]))
}

/// The taker was the only defender of a gold or a silver.
fn loosened_piece(offer: &Offer) -> Option<Point> {
    let (after, defender) = (&offer.evidence.after, !offer.evidence.mover);
    let is_defended = |position: &Position, square| {
        attackers(position, square, defender, position.occupied()).next().is_some()
    };
    let loose = pieces_on(after, attacks_from(after, offer.capture.from_sq()), defender)
        .find(|it| is_general(it.kind) && !is_defended(&offer.taken, it.square))?;
    let point = Point::new(
        format!("the {} on {} is undefended", EN.piece(loose.kind), EN.square(loose.square)),
        format!("{}の{}が浮き駒になります", JA.square(loose.square), JA.piece(loose.kind)),
    );
    Some(point.pointing_at([loose.square]))
}

/// The taker leaves its post in its own camp for a higher rank.
fn lifted_piece(offer: &Offer) -> Option<Point> {
    let defender = !offer.evidence.mover;
    let from = rank_for(defender, offer.capture.from_sq());
    let to = rank_for(defender, offer.capture.to_sq());
    if from < 7 || to >= from {
        return None;
    }
    let (english, japanese) = (EN.piece(offer.taker), JA.piece(offer.taker));
    match offer.taker {
        PieceType::LANCE => Some(Point::new("the lance is lifted", "香を吊り上げられます")),
        PieceType::ROOK => {
            Some(Point::new("the rook is lifted off its rank", "飛車の横利きがそれます"))
        }
        kind if is_general(kind) && to <= 7 => Some(Point::new(
            format!("the {english} is lifted out of place"),
            format!("{japanese}が上ずります"),
        )),
        _ => None,
    }
}
