//! What becomes of the piece that moves.

use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::material::{exchange_gain, origin};

/// Whether the opponent gains nothing by capturing it.
pub(super) fn is_safe(evidence: &Evidence) -> bool {
    exchange_gain(&evidence.after, evidence.mv.to_sq(), !evidence.mover) == 0
}

/// Whether it leaves a square where it could be won. Then that is why it moves.
pub(super) fn flees(evidence: &Evidence) -> bool {
    origin(evidence.mv)
        .is_some_and(|from| exchange_gain(evidence.position, from, !evidence.mover) > 0)
}

/// Whether it moves by choice, with no check or capture, to a square where it can stay.
pub(super) fn is_calm(evidence: &Evidence) -> bool {
    evidence.is_quiet() && evidence.captured.is_none() && is_safe(evidence) && !flees(evidence)
}
