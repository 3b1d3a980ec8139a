//! An analysis that is explained while it runs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::{Clock, Control, Engine, Limits, Report};
use extensions::Desk;
use shogi::Position;

use crate::commentary::Commentary;
use crate::info::Info;
use crate::output::Output;

/// During `go infinite`, the position is explained after this long, and again whenever the search
/// has grown eight times longer.
const FIRST_EXPLANATION: Duration = Duration::from_millis(400);
/// For an analysis that is stopped sooner.
const LAST_WORD: Duration = Duration::from_millis(50);

/// `go infinite` with explanations: ever longer stretches of one search, each followed by one.
pub(super) fn analyse(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    control: &Arc<Control>,
    info: &mut Info,
    (commentary, desk): &mut (Commentary, &mut Desk),
    output: &Output,
) -> Result<Report, nn::Error> {
    let (started, mut stretch, mut playouts) = (Instant::now(), FIRST_EXPLANATION, 0);
    loop {
        let (begun, before) = (Instant::now(), playouts);
        let in_all = |report: &Report| {
            let mut whole = report.clone();
            (whole.playouts, whole.elapsed) = (before + report.playouts, started.elapsed());
            whole
        };
        control.start_clock(Clock::fixed(stretch));
        let report = engine.search(position, limits, control, |report| {
            output.send(&info.lines(&in_all(report)))
        })?;
        let whole = in_all(&report);
        if control.is_stopped() {
            if stretch == FIRST_EXPLANATION {
                commentary.send(desk, position, &report, Some(LAST_WORD), Arc::default(), output);
            }
            return Ok(whole);
        }
        let is_decided = begun.elapsed() < stretch / 2;
        output.send(&info.lines(&whole));
        commentary.send(
            desk,
            position,
            &report,
            Some(commentary.time().min(stretch)),
            Arc::clone(control),
            output,
        );
        if is_decided {
            return Ok(whole);
        }
        (stretch, playouts) = (stretch.saturating_mul(8), whole.playouts);
    }
}
