//! The course of a game, read from its win rates: who led, and where a side lost it.

use engine::{BlackWinRate, WinRate};
use shogi::Color;

/// A side takes the lead at this win rate, which is where 有利 begins.
const MIN_RATE_TO_TAKE_LEAD: WinRate = WinRate::new(0.66);
/// It keeps the lead down to this one, so that the search's noise does not pass it back and forth.
const MIN_RATE_TO_KEEP_LEAD: WinRate = WinRate::new(0.55);
/// A side that was behind has recovered at this win rate, which is where 互角 begins.
const MIN_RECOVERED_RATE: WinRate = WinRate::new(0.42);
/// From this win rate on, the game is still open for a side.
pub(super) const MIN_OPEN_RATE: WinRate = WinRate::new(0.25);
/// Below this win rate, a side is lost. Between the two it is in trouble.
pub(super) const MIN_RATE_NOT_LOST: WinRate = WinRate::new(0.1);
/// A smaller fall is too little to have lost the game by itself.
const MIN_FALL_OF_LOSING_MOVE: f32 = 0.1;

/// A stretch of the game in which one side stood better.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Lead {
    pub(super) side: Color,
    /// The index of its first position.
    pub(super) from: usize,
    /// The index of the first position after it; `None` if it lasted to the end.
    pub(super) until: Option<usize>,
}

/// Black's win rate in each position of a game, the last included.
pub(super) struct Course {
    pub(super) first_mover: Color,
    pub(super) rates: Vec<BlackWinRate>,
}

impl Course {
    /// The win rate of `side` in position `index`.
    pub(super) fn rate(&self, side: Color, index: usize) -> WinRate {
        self.rates[index].of(side)
    }

    /// The index of the last position.
    pub(super) fn end(&self) -> usize {
        self.rates.len() - 1
    }

    pub(super) fn leads(&self) -> Vec<Lead> {
        let mut leads: Vec<Lead> = Vec::new();
        for (index, rate) in self.rates.iter().enumerate() {
            if let Some(lead) = leads.last_mut().filter(|lead| lead.until.is_none()) {
                if rate.of(lead.side) >= MIN_RATE_TO_KEEP_LEAD {
                    continue;
                }
                lead.until = Some(index);
            }
            let side = rate.leader();
            if rate.of(side) >= MIN_RATE_TO_TAKE_LEAD {
                leads.push(Lead { side, from: index, until: None });
            }
        }
        leads
    }

    /// The last position before `index` in which `side` stood level or better.
    pub(super) fn last_level_position(&self, side: Color, index: usize) -> Option<usize> {
        (0..index).rfind(|&earlier| self.rate(side, earlier) >= MIN_RECOVERED_RATE)
    }

    /// The move by which `side` came to be beaten in position `index`: its greatest fall in an open
    /// game from which it has not recovered. `None` if it is not beaten, or slid there by small steps.
    pub(super) fn losing_move(&self, side: Color, index: usize) -> Option<usize> {
        if self.rate(side, index) >= MIN_OPEN_RATE {
            return None;
        }
        let fall = |mv: usize| self.rate(side, mv) - self.rate(side, mv + 1);
        let never_recovers = |mv: usize| {
            let recovered = self.rate(side, mv).min(MIN_RECOVERED_RATE);
            (mv + 1..=index).all(|later| self.rate(side, later) < recovered)
        };
        (usize::from(side != self.first_mover)..index)
            .step_by(2)
            .filter(|&mv| self.rate(side, mv) >= MIN_OPEN_RATE)
            .filter(|&mv| fall(mv) >= MIN_FALL_OF_LOSING_MOVE && never_recovers(mv))
            .max_by(|&a, &b| fall(a).total_cmp(&fall(b)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn course(percents: &[u8]) -> Course {
        let rate = |&percent| WinRate::new(f32::from(percent) / 100.0).for_black(Color::Black);
        Course { first_mover: Color::Black, rates: percents.iter().map(rate).collect() }
    }

    #[test]
    fn a_lead_outlasts_a_small_dip() {
        assert_eq!(course(&[50, 40, 60, 45]).leads(), []);
        assert_eq!(
            course(&[50, 50, 70, 60, 70, 20, 30]).leads(),
            [
                Lead { side: Color::Black, from: 2, until: Some(5) },
                Lead { side: Color::White, from: 5, until: None }
            ]
        );
    }

    #[test]
    fn the_losing_move_is_the_greatest_fall_that_was_never_made_good() {
        let blacks =
            |percents: &[u8]| course(percents).losing_move(Color::Black, percents.len() - 1);
        assert_eq!(blacks(&[90, 10, 50, 30, 30, 15, 15, 0]), Some(2));
        assert_eq!(blacks(&[50, 38, 38, 5]), Some(2));
        // Black slides, is lost from the start, and is not beaten.
        assert_eq!(blacks(&[50, 42, 42, 34, 34, 26, 26, 18, 18, 0]), None);
        assert_eq!(blacks(&[20, 1]), None);
        assert_eq!(blacks(&[80, 35]), None);
        assert_eq!(course(&[50, 50, 95]).losing_move(Color::White, 2), Some(1));
    }
}
