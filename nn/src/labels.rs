//! dlshogi's numbering of moves.

use std::cmp::Ordering::{Equal, Greater, Less};

use shogi::{Color, Move, Square};

use crate::SQUARES;

pub(crate) const POLICY_CHANNELS: usize = 27;
/// The size of the policy output.
pub const LABELS: usize = POLICY_CHANNELS * SQUARES;

/// The index of `mv`, played by `turn`, in the policy output.
#[inline]
pub fn move_label(mv: Move, turn: Color) -> u16 {
    let seen =
        |square: Square| i16::from(if turn == Color::Black { square } else { square.flip() }.raw());
    let to = seen(mv.to_sq());
    let channel = if let Some(kind) = mv.dropped_piece() {
        19 + i16::from(kind.raw())
    } else {
        let from = seen(mv.from_sq());
        let (files, ranks) = (to / 9 - from / 9, to % 9 - from % 9);
        let direction = match (files.cmp(&0), ranks.cmp(&0)) {
            _ if (files, ranks) == (1, -2) => 8,
            _ if (files, ranks) == (-1, -2) => 9,
            (Equal, Less) => 0,
            (Greater, Less) => 1,
            (Less, Less) => 2,
            (Greater, Equal) => 3,
            (Less, Equal) => 4,
            (Equal, _) => 5,
            (Greater, Greater) => 6,
            (Less, Greater) => 7,
        };
        direction + 10 * i16::from(mv.is_promotion())
    };
    (channel * SQUARES as i16 + to) as u16
}
