//! The time spent on a move.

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
