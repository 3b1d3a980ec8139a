//! How good a position or a move is, and for whom.

use std::cmp::Ordering;

use shogi::Color;

/// An estimate stays this far from 0 and 1, so that its logit is finite.
const MIN_DOUBT: f32 = 1e-4;

/// One side's chance of winning, from 0 to 1. It is that of the side to move in a position, or of
/// the side that plays a move. Subtracting two gives a plain number.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct WinRate(f32);

impl WinRate {
    /// A certain loss.
    pub const LOST: Self = Self(0.0);
    /// A level game, or a draw.
    pub const EVEN: Self = Self(0.5);
    /// A certain win.
    pub const WON: Self = Self(1.0);

    /// `chance` is from 0 to 1.
    pub const fn new(chance: f32) -> Self {
        Self(chance)
    }

    /// The number.
    pub const fn get(self) -> f32 {
        self.0
    }

    /// The same game, as the other side sees it.
    pub fn for_opponent(self) -> Self {
        Self(1.0 - self.0)
    }

    /// The same game as Black sees it, given that this rate is `owner`'s.
    pub fn for_black(self, owner: Color) -> BlackWinRate {
        BlackWinRate(if owner == Color::Black { self } else { self.for_opponent() })
    }

    /// The nearest rate that is not a certainty.
    pub fn short_of_certain(self) -> Self {
        Self(self.0.clamp(MIN_DOUBT, 1.0 - MIN_DOUBT))
    }

    /// `ln(p / (1 - p))`, kept finite. A piece is worth about as many logits in a won game as in a
    /// level one.
    pub fn logit(self) -> f32 {
        let chance = self.short_of_certain().0;
        (chance / (1.0 - chance)).ln()
    }

    /// The inverse of [`WinRate::logit`].
    pub fn from_logit(logit: f32) -> Self {
        Self(1.0 / (1.0 + (-logit).exp()))
    }

    /// As a whole percentage. Only a certainty is 0 or 100.
    pub fn percent(self) -> u32 {
        let rounded = (self.0 * 100.0).round() as u32;
        if self > Self::LOST && self < Self::WON { rounded.clamp(1, 99) } else { rounded }
    }

    /// The lower of two.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The higher of two.
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// An order for sorting.
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl std::ops::Sub for WinRate {
    type Output = f32;

    fn sub(self, other: Self) -> f32 {
        self.0 - other.0
    }
}

/// Black's chance of winning, whoever is to move. Graphs and KIF files show this.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct BlackWinRate(WinRate);

impl BlackWinRate {
    /// The chance of `side`.
    pub fn of(self, side: Color) -> WinRate {
        if side == Color::Black { self.0 } else { self.0.for_opponent() }
    }

    /// The side that stands better. In a level game it is White.
    pub fn leader(self) -> Color {
        if self.0 > WinRate::EVEN { Color::Black } else { Color::White }
    }
}

/// The worth of a position for the side to move, or of a move for the side that plays it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Score {
    /// The searched chance of winning. A win or a loss that has no count of plies is 1 or 0.
    WinRate(WinRate),
    /// A proved win within so many plies.
    Win(u16),
    /// A proved loss within so many plies.
    Loss(u16),
}

impl Score {
    /// K in `cp = K ln(p / (1 - p))`, as ShogiHome has it.
    pub const CENTIPAWN_SCALE: f32 = 600.0;

    /// What another engine, or a book, means by so many centipawns.
    pub fn of_centipawns(centipawns: f32) -> Self {
        Self::WinRate(WinRate::from_logit(centipawns / Self::CENTIPAWN_SCALE).short_of_certain())
    }

    /// The inverse of [`Score::of_centipawns`].
    pub fn centipawns(self) -> i32 {
        (Self::CENTIPAWN_SCALE * self.win_rate().logit()).round() as i32
    }

    /// The chance of winning; 1 or 0 when it is proved.
    pub fn win_rate(self) -> WinRate {
        match self {
            Self::WinRate(rate) => rate,
            Self::Win(_) => WinRate::WON,
            Self::Loss(_) => WinRate::LOST,
        }
    }

    /// Whether it is a proved win or loss.
    pub fn is_proved(self) -> bool {
        !matches!(self, Self::WinRate(_))
    }

    /// The worth of the move that led here, for the side that played it.
    pub fn one_move_earlier(self) -> Self {
        match self {
            Self::WinRate(rate) => Self::WinRate(rate.for_opponent()),
            Self::Win(plies) => Self::Loss(plies.saturating_add(1)),
            Self::Loss(plies) => Self::Win(plies.saturating_add(1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_changes_with_the_viewpoint() {
        let whites = WinRate::new(0.75).for_black(Color::White);
        assert_eq!([Color::Black, Color::White].map(|side| whites.of(side).get()), [0.25, 0.75]);
        assert_eq!(whites.leader(), Color::White);
        assert_eq!(WinRate::new(0.75).for_black(Color::Black).leader(), Color::Black);
        assert_eq!(Score::Win(3).one_move_earlier(), Score::Loss(4));
        assert_eq!(Score::Loss(0).one_move_earlier(), Score::Win(1));
    }

    #[test]
    fn only_a_certainty_is_shown_as_one() {
        let shown = [0.0, 0.001, 0.456, 0.999, 1.0].map(|rate| WinRate::new(rate).percent());
        assert_eq!(shown, [0, 1, 46, 99, 100]);
    }

    #[test]
    fn centipawns_survive_a_round_trip() {
        assert_eq!(Score::of_centipawns(600.0).win_rate().percent(), 73);
        for centipawns in [-3000, -1, 0, 250] {
            assert_eq!(Score::of_centipawns(centipawns as f32).centipawns(), centipawns);
        }
    }
}
