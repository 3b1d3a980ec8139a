//! The sentence on the best move.

use shogi::Position;

use super::appraisal::Appraisal;
use super::quote;
use super::reasons::Reason;
use super::sentence::{Sentence, Topic, without_pass};
use crate::Text;

/// A second reason is told only from this weight on.
const MIN_WEIGHT_OF_SECOND: u32 = 38;

/// The one or two of `reasons`, which are weightiest first, that are put into words. What a line
/// achieves is told last, after the idea that leads to it.
pub(super) fn told(reasons: &[Reason]) -> Vec<&Reason> {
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
        other.weight >= MIN_WEIGHT_OF_SECOND && !is_alike
    };
    let mut told = Vec::from_iter([first].into_iter().chain(rest.find(adds)));
    told.sort_by_key(|reason| reason.achievements.iter().any(|achieved| achieved.plies > 1));
    told
}

/// Adds what the move that `text` has just named does, as sentences of their own.
pub(super) fn add_reasons(text: &mut Text, reasons: &[&Reason]) {
    for (index, reason) in reasons.iter().enumerate() {
        let subject = if index == 0 { "It" } else { "It also" };
        text.english += &format!(" {subject} {}.", reason.predicate.english);
        text.japanese += &format!("{}。", reason.predicate.japanese);
    }
}

/// With `replaces_played`, it is told as the better choice in place of the game's move.
pub(super) fn best_move(
    position: &Position,
    appraisal: &Appraisal,
    replaces_played: bool,
) -> Sentence {
    let best = &appraisal.best;
    let Text { english: mv, japanese: mv_ja } = quote::moves(position, &best.moves[..1]);
    let mut text = if replaces_played {
        Text::new(format!("Better is {mv}."), format!("代えて{mv_ja}が最善でした。"))
    } else {
        Text::new(format!("The best move is {mv}."), format!("最善は{mv_ja}です。"))
    };
    let reasons = told(appraisal.distinctive_reasons());
    add_reasons(&mut text, &reasons);
    let sentence = if !reasons.is_empty() && reasons.iter().all(|reason| reason.is_proved) {
        Sentence::proved(Topic::Best, position, text)
    } else {
        Sentence::searched(Topic::Best, position, text, best.visits)
    };
    let Some(weightiest) = appraisal.distinctive_reasons().first() else {
        return sentence
            .with_line(without_pass(&best.moves))
            .with_squares(vec![best.moves[0].to_sq()]);
    };
    let shown =
        weightiest.clone().pointing_at(reasons.iter().flat_map(|reason| reason.squares.clone()));
    sentence.with_line(shown.line).with_squares(shown.squares)
}
