//! How long to think.

use std::time::Duration;

/// The side to move's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Clock {
    /// Main time left.
    pub remaining: Duration,
    /// Added at each move, and usable for this one.
    pub increment: Duration,
    /// Free time for each move, once the main time is gone.
    pub byoyomi: Duration,
    /// Moves until more main time is given.
    pub moves_to_go: Option<u32>,
    /// Think exactly this long, or less if the rest of the clock says so.
    pub move_time: Option<Duration>,
    /// Kept back for the host and the network.
    pub overhead: Duration,
    /// The search leaves a quarter of the move's time, up to this much, for work that follows it.
    pub afterwards: Duration,
}

/// The time for one move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Allowance {
    /// Stopping sooner would save nothing.
    pub least: Duration,
    pub usual: Duration,
    /// For a move that is still in doubt. Never exceeded.
    pub most: Duration,
}

impl Clock {
    /// A clock that runs out after exactly `time`.
    pub fn fixed(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// The search's part of the move's time, and the part that it leaves.
    pub(crate) fn split(&self, move_number: u32) -> (Allowance, Duration) {
        let Allowance { least, usual, most } = self.whole(move_number);
        let left = (usual / 4).min(self.afterwards);
        (Allowance { least: least.min(usual - left), usual: usual - left, most: most - left }, left)
    }

    pub(crate) fn allowance(&self, move_number: u32) -> Allowance {
        self.split(move_number).0
    }

    fn whole(&self, move_number: u32) -> Allowance {
        let Self { remaining, increment, byoyomi, .. } = *self;
        let safe = |time: Duration| time.saturating_sub(self.overhead).max(time / 5);
        let fixed = |time| Allowance { least: time, usual: time, most: time };
        let total = remaining + increment + byoyomi;
        if let (Some(time), true) = (self.move_time, total.is_zero()) {
            return fixed(safe(time));
        }
        // The opening needs less thought, and a clock that never refills must last.
        let refills = !(increment + byoyomi).is_zero();
        let horizon = if refills { 18 } else { 36 } + 50_u32.saturating_sub(move_number) / 2;
        let horizon = self.moves_to_go.map_or(horizon, |moves| moves.clamp(1, horizon));
        let spare = if refills {
            remaining
        } else {
            remaining.saturating_sub(self.overhead * horizon).max(remaining / 5)
        };
        let usual = spare / horizon + safe(increment + byoyomi);
        let ceiling =
            if byoyomi.is_zero() && horizon > 1 { remaining / 3 + increment } else { total };
        let most =
            (usual * 5 / 2).min(safe(ceiling)).min(self.move_time.map_or(Duration::MAX, safe));
        if !byoyomi.is_zero() && usual >= remaining {
            return fixed(most);
        }
        Allowance { least: (usual / 8).min(most), usual: usual.min(most), most }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(50);

    fn clock(remaining: u64, increment: u64, byoyomi: u64) -> Clock {
        let [remaining, increment, byoyomi] =
            [remaining, increment, byoyomi].map(Duration::from_millis);
        Clock { remaining, increment, byoyomi, overhead: OVERHEAD, ..Clock::default() }
    }

    #[test]
    fn byoyomi_is_used_in_full() {
        let allowance = clock(0, 0, 1000).allowance(50);
        assert_eq!([allowance.least, allowance.most], [Duration::from_millis(950); 2]);
    }

    #[test]
    fn no_clock_is_overrun() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut time =
            || [0, rng.u64(..100), rng.u64(..5000), rng.u64(..10_000_000)][rng.usize(..4)];
        for move_number in (1..300).cycle().take(5000) {
            let clock = Clock {
                moves_to_go: Some(time() as u32).filter(|n| n % 3 == 1),
                afterwards: Duration::from_millis(time()),
                ..clock(time(), time(), time())
            };
            let (Allowance { least, usual, most }, left) = clock.split(move_number);
            let total = clock.remaining + clock.increment + clock.byoyomi;
            assert!(least <= usual && usual <= most, "{clock:?}");
            assert!(most + left + OVERHEAD <= total || most + left <= total / 5, "{clock:?}");
        }
    }

    #[test]
    fn the_last_seconds_of_sudden_death_still_get_a_search() {
        assert!(clock(1500, 0, 0).allowance(100).usual >= Duration::from_millis(5));
    }

    #[test]
    fn sudden_death_lasts_a_long_game() {
        let mut clock = clock(60_000, 0, 0);
        for move_number in (1..400).step_by(2) {
            let spent = clock.allowance(move_number).usual + Duration::from_millis(5);
            clock.remaining = clock.remaining.checked_sub(spent).expect("time is left");
        }
    }
}
