//! The sentence on the best move.

use engine::Line;
use shogi::Position;

use super::appraisal::Appraisal;
use super::quote;
use super::reasons::{Reason, worth_mentioning};
use super::sentence::{Sentence, Topic, without_pass};
use crate::Text;

/// Adds what the move that `text` has just named does, as sentences of their own.
pub(super) fn add_reasons(text: &mut Text, reasons: &[&Reason]) {
    for (index, reason) in reasons.iter().enumerate() {
        let subject = if index == 0 { "It" } else { "It also" };
        text.english += &format!(" {subject} {}.", reason.predicate.english);
        text.japanese += &format!("{}。", reason.predicate.japanese);
    }
}

fn naming(position: &Position, best: &Line, replaces_played: bool) -> Text {
    let Text { english: mv, japanese: mv_ja } = quote::moves(position, &best.moves[..1]);
    if replaces_played {
        Text::new(format!("Better is {mv}."), format!("代えて{mv_ja}が最善でした。"))
    } else {
        Text::new(format!("The best move is {mv}."), format!("最善は{mv_ja}です。"))
    }
}

/// The sentence on a best move whose reasons have not been looked for.
pub(crate) fn name_best_move(position: &Position, best: &Line) -> Sentence {
    Sentence::searched(Topic::Best, position, naming(position, best, false), best.visits)
}

/// With `replaces_played`, it is told as the better choice in place of the game's move.
pub(super) fn best_move(
    position: &Position,
    appraisal: &Appraisal,
    replaces_played: bool,
) -> Sentence {
    let best = &appraisal.best;
    let mut text = naming(position, best, replaces_played);
    let reasons = worth_mentioning(appraisal.reasons_to_tell());
    add_reasons(&mut text, &reasons);
    let sentence = if !reasons.is_empty() && reasons.iter().all(|reason| reason.is_proved) {
        Sentence::proved(Topic::Best, position, text)
    } else {
        Sentence::searched(Topic::Best, position, text, best.visits)
    };
    let Some(weightiest) = appraisal.reasons_to_tell().first() else {
        return sentence
            .with_line(without_pass(&best.moves))
            .with_squares(vec![best.moves[0].to_sq()]);
    };
    let shown =
        weightiest.clone().pointing_at(reasons.iter().flat_map(|reason| reason.squares.clone()));
    sentence.with_line(shown.line).with_squares(shown.squares)
}
