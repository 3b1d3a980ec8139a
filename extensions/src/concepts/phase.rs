//! How far a game has come.

use shogi::{Bitboard, Color, HAND_KINDS, PieceType, Position, attacks};

use crate::Language;

/// The stage of a game, judged from the board alone.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "phase")]
pub enum Phase {
    /// 序盤.
    Opening,
    /// 中盤.
    Middlegame,
    /// 終盤.
    Endgame,
}

/// Enemy pieces within two squares of the king count twice, and attacked neighbours once.
fn pressure(position: &Position, color: Color) -> u32 {
    let Some(king) = position.king(color) else { return 0 };
    let (mut near, mut attacked) = (0, Bitboard::EMPTY);
    for (square, piece) in position.pieces().filter(|(_, piece)| piece.color() != color) {
        near += u32::from(square.distance(king) <= 2);
        attacked |= attacks(piece, square, position.occupied());
    }
    2 * near + attacked.iter().filter(|square| square.distance(king) <= 1).count() as u32
}

impl Phase {
    pub(crate) const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub(crate) fn name(self, language: Language) -> &'static str {
        match self {
            Self::Opening => language.pick("Opening", "序盤"),
            Self::Middlegame => language.pick("Middlegame", "中盤"),
            Self::Endgame => language.pick("Endgame", "終盤"),
        }
    }

    /// The opening lasts until pieces other than bishops and a few pawns are traded, and the
    /// endgame starts once kings are under fire from promoted and dropped pieces.
    pub(crate) fn of(position: &Position) -> Self {
        let held = |kind| Color::iter().map(|color| position.in_hand(color, kind)).sum::<u32>();
        let traded_kinds = HAND_KINDS
            .into_iter()
            .filter(|&kind| !matches!(kind, PieceType::PAWN | PieceType::BISHOP));
        let promoted = position.pieces().filter(|(_, piece)| piece.is_promoted()).count() as u32;
        let progress = 2 * (traded_kinds.map(held).sum::<u32>() + promoted)
            + held(PieceType::PAWN) / 2
            + Color::iter().map(|color| pressure(position, color)).sum::<u32>()
            + position.move_number() / 20;
        match progress {
            ..=4 => Self::Opening,
            5..=18 => Self::Middlegame,
            _ => Self::Endgame,
        }
    }
}
