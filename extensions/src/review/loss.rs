//! How much a move loses. In a handicap game, that is measured against the start.
//!
//! At six pieces the win rate starts above 95%, where even a bishop is worth only a few points.
//! So a handicap game's win rates are first *levelled*: moved to where they would be if the start
//! had been nearly even.

use engine::{Score, WinRate};
use shogi::Color;

/// A start that is better than this for one side is counted as if it were this good.
const LEVELLED_START: WinRate = WinRate::new(0.7);
/// Scores grow more slowly in a won position. For each logit that is taken off the start, a change
/// counts this much more, up to [`MAX_STRETCH`] times as much.
const STRETCH_PER_LOGIT: f32 = 0.2;
const MAX_STRETCH: f32 = 1.6;
/// A plain fall of less than this, as from 97% to 96%, is mostly the search's noise.
const MIN_CLEAR_FALL: f32 = 0.03;
/// So small a fall counts only if it comes to this much once it is levelled.
const MIN_LEVELLED_LOSS_OF_SMALL_FALL: f32 = 0.2;

/// Measures the losses of one game. The default is an even game's.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct LossScale {
    /// What levelling takes off the logit of Black's win rate.
    black_lead: f32,
}

impl LossScale {
    /// For a handicap game whose start has this `score` for `mover`.
    pub(super) fn of_handicap(mover: Color, score: Score) -> Self {
        let Score::WinRate(rate) = score else { return Self::default() };
        let lead = if mover == Color::Black { rate.logit() } else { -rate.logit() };
        let kept = LEVELLED_START.logit();
        Self { black_lead: lead - lead.clamp(-kept, kept) }
    }

    pub(super) fn is_even(self) -> bool {
        self == Self::default()
    }

    /// `mover`'s win rate, had the start been nearly even.
    pub(super) fn levelled(self, mover: Color, rate: WinRate) -> WinRate {
        if self.is_even() {
            return rate;
        }
        let lead = if mover == Color::Black { self.black_lead } else { -self.black_lead };
        let start = LEVELLED_START.logit().copysign(lead);
        let stretch = (1.0 + STRETCH_PER_LOGIT * lead.abs()).min(MAX_STRETCH);
        WinRate::from_logit(start + stretch * (rate.logit() - lead - start))
    }

    /// What `mover` loses when the win rate goes `from` one value `to` another. The plain fall
    /// counts if it is greater, as it is once the handicap has been spent.
    pub(super) fn loss(self, mover: Color, from: WinRate, to: WinRate) -> f32 {
        let levelled = self.levelled(mover, from) - self.levelled(mover, to);
        let counts = from - to >= MIN_CLEAR_FALL || levelled >= MIN_LEVELLED_LOSS_OF_SMALL_FALL;
        (from - to).max(if counts { levelled } else { 0.0 }).max(0.0)
    }
}

#[test]
fn a_fall_counts_both_near_the_start_and_once_the_handicap_is_spent() {
    let scale = |whites| LossScale::of_handicap(Color::White, Score::WinRate(WinRate::new(whites)));
    let loss = |mover, from, to| scale(0.01).loss(mover, WinRate::new(from), WinRate::new(to));
    assert!(loss(Color::Black, 0.995, 0.88) > 0.5);
    assert!(loss(Color::White, 0.12, 0.005) > 0.5);
    assert!(loss(Color::Black, 0.999, 0.997) < 0.05);
    assert!(loss(Color::White, 0.012, 0.008) < 0.05);
    assert_eq!(loss(Color::Black, 0.5, 0.25), 0.25);
    assert_eq!(loss(Color::Black, 0.9, 0.99), 0.0);
    assert!(scale(0.4).is_even());
}
