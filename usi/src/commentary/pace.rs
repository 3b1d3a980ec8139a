//! When a running search is explained again, and with how many playouts.

use std::time::{Duration, Instant};

/// The share of the search's processor time that explanations may take.
pub(super) const SHARE_OF_SEARCH: f32 = 0.07;
/// Until then, the search changes its mind too often.
const FIRST_AFTER: Duration = Duration::from_millis(300);
const MIN_PLAYOUTS: u64 = 12;
/// Remarks that still hold are renewed only by a search this many times as large.
const GROWTH: u64 = 4;

/// The account of one search.
pub(super) struct Pace {
    started: Instant,
    /// The seconds of explanation that each second of search earns.
    share: f32,
    max_playouts: u64,
    spent: Duration,
    /// The last explanation's playouts, and its time.
    last: Option<(u64, Duration)>,
}

impl Pace {
    pub(super) fn new(share: f32, max_playouts: u64) -> Self {
        Self { started: Instant::now(), share, max_playouts, spent: Duration::ZERO, last: None }
    }

    /// The playouts for an explanation, if one is due now.
    pub(super) fn due(&self, is_up_to_date: bool, is_search_idle: bool) -> Option<u64> {
        self.due_at(self.started.elapsed(), is_up_to_date, is_search_idle)
    }

    fn due_at(&self, elapsed: Duration, is_up_to_date: bool, is_search_idle: bool) -> Option<u64> {
        let Some((last_playouts, last_time)) = self.last else {
            return (is_search_idle || elapsed >= FIRST_AFTER).then_some(MIN_PLAYOUTS);
        };
        if is_up_to_date && last_playouts >= self.max_playouts {
            return None;
        }
        let larger = (last_playouts * GROWTH).min(self.max_playouts);
        if is_search_idle {
            return Some(larger);
        }
        let credit = elapsed.mul_f32(self.share).saturating_sub(self.spent);
        let cost = last_time.max(Duration::from_millis(1));
        let affordable = (last_playouts as f32 * credit.div_duration_f32(cost)) as u64;
        let needed = if is_up_to_date { larger } else { (last_playouts / 2).max(MIN_PLAYOUTS) };
        (affordable >= needed).then_some(affordable.min(larger).max(MIN_PLAYOUTS))
    }

    pub(super) fn record(&mut self, playouts: u64, time: Duration) {
        self.spent += time;
        self.last = Some((playouts, time));
    }
}

#[test]
fn explanations_grow_but_keep_to_their_share_however_often_the_best_move_changes() {
    for changes_per_thousand in [0, 10, 1000] {
        let (mut pace, mut rng) = (Pace::new(SHARE_OF_SEARCH, 1000), fastrand::Rng::with_seed(1));
        for elapsed in (1..6000).map(|tenths| Duration::from_millis(100 * tenths)) {
            let is_up_to_date = rng.u32(..1000) >= changes_per_thousand;
            if let Some(playouts) = pace.due_at(elapsed, is_up_to_date, false) {
                pace.record(playouts, Duration::from_millis(5 * playouts));
            }
            assert!(elapsed.as_secs() < 1 || pace.spent < elapsed / 10, "{elapsed:?}");
        }
        let largest = pace.last.unwrap().0;
        assert!(largest == 1000 || changes_per_thousand > 0, "{largest}");
    }
}
