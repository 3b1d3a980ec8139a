//! An analysis that is explained while it runs.

use std::time::{Duration, Instant};

use engine::{Clock, Control, Limits, Player, PlayerError, Report};
use shogi::Position;

use crate::commentary::{Commentator, explanation_time};
use crate::info::InfoFormatter;
use crate::output::Output;

/// The position is explained after this long, and again after each later round of the search.
const FIRST_ROUND: Duration = Duration::from_millis(400);
/// Each round is so many times as long as the one before.
const ROUND_GROWTH: u32 = 8;
/// An analysis that is stopped within its first round gets this much for an explanation.
const TIME_AFTER_EARLY_STOP: Duration = Duration::from_millis(50);

/// `go infinite` with explanations: the search runs in ever longer rounds that share one tree,
/// and each round is followed by an explanation.
pub(super) fn analyse(
    player: &mut dyn Player,
    commentator: &mut Commentator,
    position: &Position,
    limits: &Limits,
    control: &Control,
    info: &mut InfoFormatter,
    output: &Output,
) -> Result<Report, PlayerError> {
    let started = Instant::now();
    let mut round = FIRST_ROUND;
    let mut earlier_playouts = 0;
    loop {
        let with_earlier_rounds = |report: &Report| {
            let mut whole = report.clone();
            whole.playouts += earlier_playouts;
            whole.elapsed = started.elapsed();
            whole
        };
        let round_started = Instant::now();
        control.start_clock(Clock::fixed(round));
        let report = player.think(position, limits, control, &mut |report| {
            output.send(&info.lines(&with_earlier_rounds(report)))
        })?;
        let whole = with_earlier_rounds(&report);
        if control.is_stopped() {
            if round == FIRST_ROUND {
                commentator.explain_to_host(
                    position,
                    &report,
                    Some(TIME_AFTER_EARLY_STOP),
                    &Control::new(),
                    output,
                );
            }
            return Ok(whole);
        }
        // A round that was not stopped ends early only if the result is proved.
        let is_decided = round_started.elapsed() < round / 2;
        output.send(&info.lines(&whole));
        let time = explanation_time(&commentator.options).min(round);
        commentator.explain_to_host(position, &report, Some(time), control, output);
        if is_decided {
            return Ok(whole);
        }
        round = round.saturating_mul(ROUND_GROWTH);
        earlier_playouts = whole.playouts;
    }
}
