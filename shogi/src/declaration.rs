//! Winning with an entered king: by declaration, or by the try rule.

use crate::{Bitboard, Color, HAND_KINDS, Move, PieceType, Position, Square};

/// The points of a full set without its kings.
const FULL_SET_POINTS: u32 = 54;

/// How a game with an entered king is won.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum EnteringKingRule {
    /// Entering the king wins nothing.
    None,
    /// Declaring with 31 points.
    Points24,
    /// Declaring with 31 points. The pieces that are missing from the set count for White.
    Points24Handicap,
    /// Declaring with 28 points as Black, 27 as White.
    #[default]
    Points27,
    /// Declaring with 28 points as Black, 27 as White. The pieces that are missing from the set
    /// count for White.
    Points27Handicap,
    /// Moving the king safely onto the enemy king's starting square.
    Try,
}

/// What a declaration brings the side that makes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    /// Every condition is met.
    Win,
    /// It has 24 to 30 points, under the 24-point rule.
    Draw,
    /// A condition is not met.
    Loss,
}

fn points(kind: PieceType) -> u32 {
    match kind {
        PieceType::KING => 0,
        PieceType::BISHOP | PieceType::ROOK | PieceType::HORSE | PieceType::DRAGON => 5,
        _ => 1,
    }
}

/// What counts towards one side's declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EnteringCount {
    /// Its pieces in its promotion zone, other than the king.
    pub pieces: u32,
    /// The points of those pieces and of its hand.
    pub points: u32,
}

impl Position {
    fn hand_points(&self, color: Color) -> u32 {
        HAND_KINDS.iter().map(|&kind| points(kind) * self.in_hand(color, kind)).sum()
    }

    /// Whether `color`'s king stands in its promotion zone.
    #[inline]
    pub fn king_has_entered(&self, color: Color) -> bool {
        self.king(color).is_some_and(|king| Bitboard::promotion_zone(color).test(king))
    }

    /// How near `color` is to declaring.
    pub fn entering_count(&self, color: Color) -> EnteringCount {
        let zone = self.occupied_by(color) & Bitboard::promotion_zone(color);
        let on_board: u32 =
            zone.iter().map(|square| points(self.inner.piece_on(square).piece_type())).sum();
        EnteringCount {
            pieces: zone.count() - u32::from(self.king_has_entered(color)),
            points: on_board + self.hand_points(color),
        }
    }

    fn missing_points(&self) -> u32 {
        let on_board: u32 = self.pieces().map(|(_, piece)| points(piece.piece_type())).sum();
        FULL_SET_POINTS - on_board - self.hand_points(Color::Black) - self.hand_points(Color::White)
    }

    /// Whether the side to move wins by declaring now.
    pub fn can_declare(&self, rule: EnteringKingRule) -> bool {
        self.declared(rule) == Declared::Win
    }

    /// What the side to move gets by declaring now.
    pub fn declared(&self, rule: EnteringKingRule) -> Declared {
        use EnteringKingRule::*;
        let us = self.turn();
        if !self.king_has_entered(us) || self.in_check() {
            return Declared::Loss;
        }
        let (points_to_draw, points_to_win) = match (rule, us) {
            (None | Try, _) => return Declared::Loss,
            (Points24 | Points24Handicap, _) => (24, 31),
            (Points27 | Points27Handicap, Color::Black) => (28, 28),
            (Points27 | Points27Handicap, Color::White) => (27, 27),
        };
        let handicap = matches!(rule, Points24Handicap | Points27Handicap) && us == Color::White;
        let EnteringCount { pieces, points } = self.entering_count(us);
        let points = points + if handicap { self.missing_points() } else { 0 };
        if pieces < 10 || points < points_to_draw {
            Declared::Loss
        } else if points < points_to_win {
            Declared::Draw
        } else {
            Declared::Win
        }
    }

    /// How many king moves `color` is, at the least, from winning by the try rule.
    pub fn try_distance(&self, color: Color) -> Option<u32> {
        Some(self.king(color)?.distance(try_square(color)) as u32)
    }

    /// The move that wins at once under the try rule.
    pub fn try_move(&self) -> Option<Move> {
        let us = self.turn();
        let mv = Move::normal(self.king(us)?, try_square(us));
        (self.try_distance(us) == Some(1) && self.is_legal(mv)).then_some(mv)
    }
}

/// The starting square of the enemy king: 5a for Black, 5i for White.
fn try_square(color: Color) -> Square {
    Square::from_index(if color == Color::Black { 36 } else { 44 })
}

#[cfg(test)]
mod tests {
    use super::EnteringKingRule::*;
    use super::*;

    fn declares(sfen: &str, rule: EnteringKingRule) -> bool {
        Position::parse(sfen).unwrap().can_declare(rule)
    }

    #[test]
    fn the_targets_differ_by_rule_and_side() {
        let black = |hand| format!("RB2K2GG/PPPPPP3/9/9/9/9/9/9/4k4 b {hand} 1");
        assert!(declares(&black("RB"), Points27));
        assert!(!declares(&black("R4P"), Points27));
        assert!(!declares(&black("RB2P"), Points24));
        assert!(declares(&black("RB3P"), Points24));
        assert!(!declares(&black("RB3P"), None));
        assert!(declares("4K4/9/9/9/9/9/9/3pppppp/gg2k2br w r4p 1", Points27));
    }

    #[test]
    fn nine_pieces_or_a_check_forbid_it() {
        assert!(!declares("RB2K2GG/PPPPP4/9/9/9/9/9/9/4k4 b RB5P 1", Points27));
        assert!(!declares("RB2Kg1GG/PPPPPP3/9/9/9/9/9/9/4k4 b RB5P 1", Points27));
    }

    #[test]
    fn a_handicap_lowers_whites_target() {
        let sfen = "4K4/9/9/9/9/9/9/3pppppp/gg2k2ss w RB2G2S2N2L9P2n2l3p 1";
        assert!(declares(sfen, Points27Handicap));
        assert!(!declares(sfen, Points27));
    }

    #[test]
    fn a_try_must_be_safe() {
        let try_move = |sfen| Position::parse(sfen).unwrap().try_move().map(Move::to_usi);
        assert_eq!(try_move("9/4K4/9/9/9/9/9/9/k8 b - 1").as_deref(), Some("5b5a"));
        assert_eq!(try_move("r8/4K4/9/9/9/9/9/9/k8 b - 1"), Option::None);
    }
}
