//! 形勢判断: the four parts by which a position is judged.

use shogi::{Color, Position};

use super::material::worth;

/// Each part is from -1 to 1, from Black's side.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Balance {
    pub(crate) material: f32,
    pub(crate) king_safety: f32,
    pub(crate) activity: f32,
    pub(crate) turn: f32,
}

impl Balance {
    pub(crate) fn of(position: &Position) -> Self {
        let sign = |color| if color == Color::Black { 1 } else { -1 };
        let material: i32 = position
            .pieces()
            .map(|(_, piece)| sign(piece.color()) * worth(piece.piece_type()))
            .sum();
        Self { material: (material as f32 / 20.0).tanh(), ..Self::default() }
    }
}
