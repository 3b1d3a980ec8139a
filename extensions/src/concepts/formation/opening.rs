//! 戦型: the names for the play of both sides.

use shogi::{Color, PieceType, Position};

use super::name::Name;
use super::pattern::has;

pub(super) const DOUBLE_RANGING: Name = Name("Double Ranging Rook", "相振り飛車");
const BISHOP_EXCHANGE: Name = Name("Bishop Exchange", "角換わり");
const SIDE_PAWN: Name = Name("Side Pawn Capture", "横歩取り");
const DOUBLE_WING: Name = Name("Double Wing Attack", "相掛かり");
const YAGURA: Name = Name("Yagura", "矢倉");
const GANGI: Name = Name("Gangi", "雁木");

/// An exchange of bishops after this move leaves a Yagura or a Gangi game its name.
const MAX_BISHOP_EXCHANGE_MOVE: u32 = 24;

/// The opening of two static rooks that the `early` positions show. The first sign names it, but a
/// side pawn capture or an early exchange of bishops may follow the signs of another opening.
pub(super) fn static_opening(early: &[Position]) -> Option<Name> {
    let mut opening = None;
    for position in early {
        let Some(shown) = shown_by(position) else { continue };
        let is_early_exchange = shown == BISHOP_EXCHANGE
            && position.move_number() <= MAX_BISHOP_EXCHANGE_MOVE
            && matches!(opening, Some(YAGURA | GANGI));
        if opening.is_none() || shown == SIDE_PAWN || is_early_exchange {
            opening = Some(shown);
        }
    }
    opening
}

fn shown_by(position: &Position) -> Option<Name> {
    let either = |pattern| Color::iter().any(|color| has(position, color, pattern));
    let both = |pattern| Color::iter().all(|color| has(position, color, pattern));
    let both_hold = |kind| Color::iter().all(|color| position.in_hand(color, kind) > 0);
    let rooks_at_home = both("R28");
    if either("R34 P76") && both("G78") && both_hold(PieceType::PAWN) {
        Some(SIDE_PAWN)
    } else if rooks_at_home && both_hold(PieceType::BISHOP) && either("G78 S77") {
        Some(BISHOP_EXCHANGE)
    } else if both("G78 B88") && !both("P76") && (both("P25") || either("R24")) {
        Some(DOUBLE_WING)
    } else if rooks_at_home && (either("S77 B88 G78") || either("S77 B79")) {
        Some(YAGURA)
    } else {
        (rooks_at_home && either("S67 G78 P26")).then_some(GANGI)
    }
}
