//! When a game was played, and the time that its players had and spent.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::tree::Record;
use crate::text::{narrow, pattern};

/// In seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Time {
    pub spent: u32,
    /// What the player has spent so far, this move included.
    pub total: Option<u32>,
}

impl Time {
    /// Reads ` 0:16/00:01:20`. The total after the slash may be left out.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if !text.contains(':') {
            return None;
        }
        let mut clocks = text.split('/');
        let spent = seconds(clocks.next()?)?;
        Some(Self { spent, total: clocks.next().and_then(seconds) })
    }
}

/// Reads `h:mm:ss`, `m:ss` or `s`, and drops any fraction.
fn seconds(clock: &str) -> Option<u32> {
    let mut seconds: u32 = 0;
    for part in clock.split(':') {
        let whole: u32 = part.split('.').next()?.trim().parse().ok()?;
        seconds = seconds.checked_mul(60)?.checked_add(whole)?;
    }
    Some(seconds)
}

impl Record {
    /// When it was played, as the record writes that.
    pub fn date(&self) -> Option<&str> {
        ["開始日時", "対局日"].into_iter().find_map(|name| self.header(name))
    }

    /// Each side's main time, from a header such as `各1時間30分`, `10分切れ負け` or CSA's `00:25+00`.
    pub fn main_time_seconds(&self) -> Option<u32> {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"^各? ?(?:(\d{1,2})(?:時間|:))? ?(?:(\d{1,4})(?:分|\+\d+$))?")
        });
        let text = narrow(self.header("持ち時間")?);
        let found = PATTERN.captures(&text)?;
        let number =
            |group| found.get(group).and_then(|it| it.as_str().parse().ok()).unwrap_or(0_u32);
        // CSA's later form, `600+0+10`, starts with seconds.
        let is_in_seconds = text.starts_with(|c: char| c.is_ascii_digit())
            && text.contains('+')
            && !text.contains([':', '分', '時']);
        let seconds = if is_in_seconds {
            text.split('+').next()?.parse().ok()?
        } else {
            3600 * number(1) + 60 * number(2)
        };
        Some(seconds).filter(|&seconds| seconds > 0)
    }
}

#[test]
fn the_main_time_is_read_as_programs_write_it() {
    let seconds = |text| {
        let mut record = Record::of_game(&crate::Position::start());
        record.set_header("持ち時間", text);
        record.main_time_seconds()
    };
    let known = ["各１時間３０分", "10分切れ負け", "15分+60秒", "00:25+00", "600+0+10", "6時間"];
    assert_eq!(known.map(seconds), [5400, 600, 900, 1500, 600, 21600].map(Some));
    assert_eq!(["10秒将棋", "なし", "0分+30秒"].map(seconds), [None; 3]);
}
