//! What records call the two sides.

use crate::Color;

/// A name for each side.
#[derive(Clone, Copy)]
pub(super) struct SideNames {
    pub black: &'static str,
    pub white: &'static str,
}

impl SideNames {
    pub(super) const EVEN: Self = Self { black: "先手", white: "後手" };
    pub(super) const HANDICAP: Self = Self { black: "下手", white: "上手" };
    pub(super) const ALL: [Self; 2] = [Self::EVEN, Self::HANDICAP];

    pub(super) fn of(self, color: Color) -> &'static str {
        if color == Color::Black { self.black } else { self.white }
    }

    /// Whether `text` starts with either name.
    pub(super) fn is_prefix_of(self, text: &str) -> bool {
        text.starts_with(self.black) || text.starts_with(self.white)
    }
}
