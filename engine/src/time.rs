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
    /// The search takes this long even if its choice is clear.
    pub least: Duration,
    /// For a choice that is neither clear nor close.
    pub usual: Duration,
    /// For a close choice. The search never exceeds it.
    pub most: Duration,
    /// What is left after `most`, for [`Clock::afterwards`].
    pub afterwards: Duration,
}

impl Allowance {
    /// The time for a choice whose `doubt` runs from 0, for a clear one, to 1. It is the usual
    /// time at about 0.4.
    pub(crate) fn for_doubt(&self, doubt: f32) -> Duration {
        self.usual.mul_f32(3.1 * doubt.powf(1.25)).clamp(self.least, self.most)
    }

    fn exactly(time: Duration) -> Self {
        Self { least: time, usual: time, most: time, afterwards: Duration::ZERO }
    }
}

impl Clock {
    /// A clock that runs out after exactly `time`.
    pub fn fixed(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// The time for this move, divided between the search and the work that follows it.
    pub(crate) fn allowance(&self, move_number: u32) -> Allowance {
        let Allowance { least, usual, most, .. } = self.undivided_allowance(move_number);
        let afterwards = (usual / 4).min(self.afterwards);
        let usual = usual - afterwards;
        Allowance { least: least.min(usual), usual, most: most - afterwards, afterwards }
    }

    /// The longest that this move can take without losing on time.
    pub(crate) fn all_usable_time(&self) -> Duration {
        let total = Some(self.remaining + self.increment + self.byoyomi).filter(|it| !it.is_zero());
        self.less_overhead(total.into_iter().chain(self.move_time).min().unwrap_or_default())
    }

    /// What can be used of `time`. An overhead never takes more than four fifths of it.
    fn less_overhead(&self, time: Duration) -> Duration {
        time.saturating_sub(self.overhead).max(time / 5)
    }

    /// Whether each move brings new time.
    fn refills(&self) -> bool {
        !(self.increment + self.byoyomi).is_zero()
    }

    /// The number of our moves that the main time is spread over.
    fn moves_to_plan_for(&self, move_number: u32) -> u32 {
        // The opening needs less thought, and a clock that never refills must last.
        let moves = if self.refills() { 18 } else { 36 } + 50_u32.saturating_sub(move_number) / 2;
        self.moves_to_go.map_or(moves, |to_go| to_go.clamp(1, moves))
    }

    fn undivided_allowance(&self, move_number: u32) -> Allowance {
        let Self { remaining, increment, byoyomi, .. } = *self;
        let total = remaining + increment + byoyomi;
        let move_time = self.move_time.map(|time| self.less_overhead(time));
        if let Some(time) = move_time
            && total.is_zero()
        {
            return Allowance::exactly(time);
        }
        let moves = self.moves_to_plan_for(move_number);
        let main_time = if self.refills() {
            remaining
        } else {
            remaining.saturating_sub(self.overhead * moves).max(remaining / 5)
        };
        let usual = main_time / moves + self.less_overhead(increment + byoyomi);
        let ceiling =
            if byoyomi.is_zero() && moves > 1 { remaining / 3 + increment } else { total };
        let most = (usual * 5 / 2)
            .min(self.less_overhead(ceiling))
            .min(move_time.unwrap_or(Duration::MAX));
        // Byoyomi that is not used is lost, so once the main time is short all of it is used.
        if !byoyomi.is_zero() && usual >= remaining {
            return Allowance::exactly(most);
        }
        Allowance {
            least: (usual / 8).min(most),
            usual: usual.min(most),
            ..Allowance::exactly(most)
        }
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
    fn a_closer_choice_gets_more_time() {
        let allowance = clock(60_000, 1000, 0).allowance(50);
        let times = [0.0, 0.2, 0.5, 1.0].map(|doubt| allowance.for_doubt(doubt));
        assert_eq!((times[0], times[3]), (allowance.least, allowance.most));
        assert!(times[1] < allowance.usual / 2 && times[2] > allowance.usual, "{times:?}");
    }

    #[test]
    fn no_clock_is_overrun() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut time =
            || [0, rng.u64(..100), rng.u64(..5000), rng.u64(..10_000_000)][rng.usize(..4)];
        for move_number in (1..300).cycle().take(5000) {
            let clock = Clock {
                moves_to_go: (move_number % 3 == 1).then(|| time() as u32),
                afterwards: Duration::from_millis(time()),
                ..clock(time(), time(), time())
            };
            let Allowance { least, usual, most, afterwards } = clock.allowance(move_number);
            let total = clock.remaining + clock.increment + clock.byoyomi;
            assert!(least <= usual && usual <= most, "{clock:?}");
            let longest = most + afterwards;
            assert!(longest + OVERHEAD <= total || longest <= total / 5, "{clock:?}");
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
