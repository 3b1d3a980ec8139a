//! What a record knows about one of its positions, and the board alone does not.

use shogi::record::{Foul, Reason, Record};
use shogi::{Declared, Position};

use super::{Explanation, Remark};
use crate::Language;

#[derive(Debug, Clone)]
pub(crate) enum Ending {
    /// The record's next move is illegal.
    Foul(Foul),
    /// Declaring would draw, under the record's 24-point rule.
    Impasse,
    /// The side to move declared, and had no right to.
    FailedDeclaration,
}

impl Ending {
    fn of(record: &Record, position: &Position) -> Option<Self> {
        let is_last = position.moves().len() == record.moves().len();
        let declared = position.declared(record.declaration_rule().unwrap_or_default());
        match (record.foul(), declared) {
            (Some(foul), _) if is_last => Some(Self::Foul(foul.clone())),
            (_, Declared::Draw) => Some(Self::Impasse),
            (_, Declared::Loss)
                if is_last && record.outcome().reason == Some(Reason::FailedDeclaration) =>
            {
                Some(Self::FailedDeclaration)
            }
            _ => None,
        }
    }

    pub(super) fn say(&self, position: &Position, language: Language) -> String {
        let (mover, other) = (language.side(position.turn()), language.side(!position.turn()));
        let (number, (_, points)) =
            (position.move_number(), position.entering_count(position.turn()));
        match self {
            Self::Foul(Foul { kind, written, .. }) => {
                let [_, english, japanese] = kind.names();
                language.pick(
                    format!("Move {number}, {written}, is illegal: {english}. This is the position before it."),
                    format!("{number}手目の{written}は反則（{japanese}）のため、その手前の局面を解説します。"),
                )
            }
            Self::Impasse => language.pick(
                format!(
                    "{mover} has {points} points, so declaring is a draw under the 24-point rule."
                ),
                format!("{mover}は{points}点で、24点法では宣言すると持将棋（引き分け）です。"),
            ),
            Self::FailedDeclaration => language.pick(
                format!("{mover} declared without meeting the conditions, so {other} won."),
                format!("{mover}の入玉宣言は条件を満たしておらず、{other}の勝ちです。"),
            ),
        }
    }
}

impl Explanation {
    /// Adds a first sentence on the foul or the declaration that `record`, which the position
    /// comes from, has there.
    pub fn add_ending(&mut self, record: &Record) {
        self.remarks.splice(..0, Ending::of(record, &self.position).map(Remark::Ending));
    }
}
