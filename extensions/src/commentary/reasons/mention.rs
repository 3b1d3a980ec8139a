//! Which of a move's reasons are put into words.

use super::concept::Reason;

/// A second reason is told only from this weight on.
const MIN_WEIGHT_OF_SECOND: u32 = 38;

/// The one or two of `reasons`, which are weightiest first, that are put into words. What a line
/// achieves is told last, after the idea that leads to it.
pub(crate) fn worth_mentioning(reasons: &[Reason]) -> Vec<&Reason> {
    // "Threatens to make a tokin" adds nothing to "is a dangling pawn that aims to make a tokin".
    let has_named_twin = |reason: &Reason| {
        let is_twin = |other: &Reason| other.noun.is_some() && other.threat() == reason.threat();
        let is_plain_threat = reason.threat().is_some() && reason.noun.is_none();
        is_plain_threat && !reason.is_proved && reasons.iter().any(is_twin)
    };
    let mut rest = reasons.iter().filter(|reason| !has_named_twin(reason));
    let Some(first) = rest.next() else { return Vec::new() };
    let adds = |other: &&Reason| {
        let is_alike = other.family == first.family
            || !other.achievements.is_empty() && !first.achievements.is_empty();
        // Beside a proof about mate, what the line picks up later is beside the point.
        let is_minor = first.is_proved && comes_later(other);
        other.weight >= MIN_WEIGHT_OF_SECOND && !is_alike && !is_minor
    };
    let mut told = Vec::from_iter([first].into_iter().chain(rest.find(adds)));
    told.sort_by_key(|reason| comes_later(reason));
    told
}

fn comes_later(reason: &Reason) -> bool {
    reason.achievements.iter().any(|achieved| achieved.plies > 1)
}
