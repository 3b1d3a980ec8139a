//! What a move loses. In a handicap game, that is measured against the start.
//!
//! At six pieces the win rate starts above 95%, where even a bishop is worth only a few points.

use engine::Score;
use shogi::Color;

use crate::logistic::{logit, sigmoid};

/// A start that is better than this for one side is counted as if it were this good.
const LEVELLED_START: f32 = 0.7;
/// Scores grow more slowly in a won position. For each unit of logit that is taken off the start,
/// a change counts this much more, up to [`MOST_STRETCH`] times as much.
const STRETCH: f32 = 0.2;
const MOST_STRETCH: f32 = 1.6;
/// A plain fall of less than this, as from 97% to 96%, is mostly the search's noise.
const LEAST_CLEAR_FALL: f32 = 0.03;
/// So it counts only if it comes to this much once it is levelled.
const LEAST_UNCLEAR_LOSS: f32 = 0.2;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Balance {
    /// What is taken off the logit of Black's win rate.
    black_lead: f32,
}

impl Balance {
    /// For a handicap game whose start has this `score` for `mover`.
    pub(super) fn of_handicap(mover: Color, score: Score) -> Self {
        let Score::WinRate(rate) = score else { return Self::default() };
        let lead = if mover == Color::Black { rate.logit() } else { -rate.logit() };
        let kept = logit(LEVELLED_START);
        Self { black_lead: lead - lead.clamp(-kept, kept) }
    }

    pub(super) fn is_even(self) -> bool {
        self == Self::default()
    }

    /// `mover`'s win rate, had the start been nearly level.
    pub(super) fn levelled(self, mover: Color, rate: f32) -> f32 {
        if self.is_even() {
            return rate;
        }
        let lead = if mover == Color::Black { self.black_lead } else { -self.black_lead };
        let start = logit(LEVELLED_START).copysign(lead);
        let stretch = (1.0 + STRETCH * lead.abs()).min(MOST_STRETCH);
        sigmoid(start + stretch * (logit(rate) - lead - start))
    }

    /// What `mover` loses when the win rate goes `from` one value `to` another. The plain fall
    /// counts if it is greater, as it is once the handicap has been spent.
    pub(super) fn loss(self, mover: Color, from: f32, to: f32) -> f32 {
        let levelled = self.levelled(mover, from) - self.levelled(mover, to);
        let counts = from - to >= LEAST_CLEAR_FALL || levelled >= LEAST_UNCLEAR_LOSS;
        (from - to).max(if counts { levelled } else { 0.0 }).max(0.0)
    }
}

#[test]
fn a_fall_counts_both_near_the_start_and_once_the_handicap_is_spent() {
    let six_pieces = Balance::of_handicap(Color::White, Score::WinRate(engine::WinRate::new(0.01)));
    assert!(six_pieces.loss(Color::Black, 0.995, 0.88) > 0.5);
    assert!(six_pieces.loss(Color::White, 0.12, 0.005) > 0.5);
    assert!(six_pieces.loss(Color::Black, 0.999, 0.997) < 0.05);
    assert!(six_pieces.loss(Color::White, 0.012, 0.008) < 0.05);
    assert_eq!(six_pieces.loss(Color::Black, 0.5, 0.25), 0.25);
    assert_eq!(six_pieces.loss(Color::Black, 0.9, 0.99), 0.0);
    assert!(
        Balance::of_handicap(Color::White, Score::WinRate(engine::WinRate::new(0.4))).is_even()
    );
}
