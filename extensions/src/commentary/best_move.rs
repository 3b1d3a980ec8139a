//! The sentence on the best move.

use engine::Line;
use shogi::Position;

use super::quote;
use super::reasons::Reason;
use super::sentence::{Sentence, Topic, without_pass};
use crate::Text;

/// The best line, and the weightiest reason for its first move.
pub(super) struct BestMove {
    pub(super) line: Line,
    pub(super) reason: Option<Reason>,
}

impl BestMove {
    /// With `replaces_played`, it is told as the better choice in place of the game's move.
    pub(super) fn sentence(&self, position: &Position, replaces_played: bool) -> Sentence {
        let Text { english: mv, japanese: mv_ja } = quote::moves(position, &self.line.moves[..1]);
        let subject = if replaces_played {
            Text::new(format!("Better is {mv}"), format!("代えて{mv_ja}が最善で"))
        } else {
            Text::new(format!("The best move is {mv}"), format!("最善は{mv_ja}で"))
        };
        let text = match self.clause(position) {
            Some(clause) => Text::new(
                format!("{}, {}.", subject.english, clause.english),
                format!("{}、{}。", subject.japanese, clause.japanese),
            ),
            None => Text::new(subject.english + ".", subject.japanese + "す。"),
        };
        let sentence = if self.reason.as_ref().is_some_and(|reason| reason.is_proved) {
            Sentence::proved(Topic::Best, position, text)
        } else {
            Sentence::searched(Topic::Best, position, text, self.line.visits)
        };
        sentence.with_line(match &self.reason {
            Some(reason) => reason.line.clone(),
            None => without_pass(&self.line.moves),
        })
    }

    /// The reason, or for want of one the moves that follow.
    fn clause(&self, position: &Position) -> Option<Text> {
        if let Some(reason) = &self.reason {
            return Some(reason.predicate.clone());
        }
        let (&mv, replies) = self.line.moves.split_first()?;
        if replies.is_empty() {
            return None;
        }
        let line = quote::beginning(&position.after(mv), replies);
        Some(Text::new(
            format!("and then {}", line.english),
            format!("以下{}が読み筋です", line.japanese),
        ))
    }
}
