//! The sentence on a foul or a declaration, which a record knows of and the board alone does not.

use shogi::record::{Foul, Reason, Record};
use shogi::{Declared, Position};

use super::sentence::{Sentence, Topic};
use crate::Text;
use crate::language::{EN, JA};

/// `position` is one of `record`'s.
pub(super) fn ending(record: &Record, position: &Position) -> Option<Sentence> {
    let is_last = position.moves().len() == record.moves().len();
    let declared = position.declared(record.declaration_rule().unwrap_or_default());
    let failed_to_declare = record.outcome().reason == Some(Reason::FailedDeclaration);
    let text = match (record.foul(), declared) {
        (Some(foul), _) if is_last => next_move_is_foul(position, foul),
        (_, Declared::Draw) => declaring_draws(position),
        (_, Declared::Loss) if is_last && failed_to_declare => declaration_failed(position),
        _ => return None,
    };
    Some(Sentence::proved(Topic::Standing, position, text))
}

fn next_move_is_foul(position: &Position, Foul { kind, written, .. }: &Foul) -> Text {
    let (number, english, japanese) = (position.move_number(), kind.english(), kind.japanese());
    Text::new(
        format!("Move {number}, {written}, is illegal: {english}. This is the position before it."),
        format!("{number}手目の{written}は反則（{japanese}）のため、その手前の局面を解説します。"),
    )
}

fn declaring_draws(position: &Position) -> Text {
    let mover = position.turn();
    let points = position.entering_count(mover).points;
    Text::new(
        format!(
            "{} has {points} points, so declaring is a draw under the 24-point rule.",
            EN.side(mover)
        ),
        format!("{}は{points}点で、24点法では宣言すると持将棋（引き分け）です。", JA.side(mover)),
    )
}

fn declaration_failed(position: &Position) -> Text {
    let (loser, winner) = (position.turn(), !position.turn());
    Text::new(
        format!(
            "{} declared without meeting the conditions, so {} won.",
            EN.side(loser),
            EN.side(winner)
        ),
        format!(
            "{}の入玉宣言は条件を満たしておらず、{}の勝ちです。",
            JA.side(loser),
            JA.side(winner)
        ),
    )
}
