//! How often players of each rank make each kind of mistake. `benches/coach.py` makes the table.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogi::Color;
use shogi::record::Record;

use super::habits::HABITS;
use crate::Language;

/// Players of about one strength.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum Band {
    Kyu,
    LowDan,
    HighDan,
}

/// How often something was done, out of the chances to do it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub(super) struct Tally {
    pub count: u32,
    pub chances: u32,
}

#[derive(Deserialize)]
struct Table {
    bands: BTreeMap<Band, BTreeMap<String, Tally>>,
}

static TABLE: Lazy<Table> = Lazy::new(|| {
    serde_json::from_str(include_str!("../../../weights/peers.json")).expect("our own file")
});

impl Tally {
    pub(super) fn rate(self) -> f32 {
        self.count as f32 / self.chances.max(1) as f32
    }
}

impl Band {
    /// By the rank that `record` gives, or else by its rating, on Shogi Club 24's scale.
    pub(super) fn stated(record: &Record, color: Color) -> Option<Self> {
        let by_limits = |value: i32, [low, high]: [i32; 2]| match value {
            _ if value < low => Self::Kyu,
            _ if value < high => Self::LowDan,
            _ => Self::HighDan,
        };
        let by_rank = record.rank(color).map(|rank| by_limits(rank, [1, 3]));
        by_rank.or_else(|| record.rating(color).map(|rating| by_limits(rating, [1550, 1900])))
    }

    /// The band whose players would have made about as many mistakes at the chances of `tallies`.
    pub(super) fn nearest(tallies: &[Tally]) -> Self {
        let made: u32 = tallies.iter().map(|tally| tally.count).sum();
        let distance = |band: &Self| {
            let expected = band
                .tallies()
                .into_iter()
                .zip(tallies)
                .map(|(peers, own)| peers.rate() * own.chances as f32);
            (expected.sum::<f32>() - made as f32).abs()
        };
        TABLE
            .bands
            .keys()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("a band")
    }

    /// For each of [`HABITS`].
    pub(super) fn tallies(self) -> [Tally; HABITS.len()] {
        HABITS.each_ref().map(|habit| TABLE.bands[&self][habit.code])
    }

    pub(super) fn name(self, language: Language) -> &'static str {
        match self {
            Self::Kyu => language.pick("kyu players", "級位者"),
            Self::LowDan => language.pick("1- and 2-dan players", "初段・二段"),
            Self::HighDan => language.pick("players of 3-dan and up", "三段以上"),
        }
    }
}
