//! What a quiz says to each move.

use shogi::Position;

use super::quiz::{Answer, Quiz};
use crate::document::{QuizReplies, QuizReply, Step};
use crate::{Basis, Language};

/// A wrong move is shown with its refutation and no more.
const PLIES_OF_WRONG_ANSWER: usize = 2;

impl Quiz {
    /// `position` is the one asked about.
    pub fn replies(&self, position: &Position, language: Language) -> QuizReplies {
        let reply = |answer: &Answer| {
            let moves = &answer.line.moves;
            let shown =
                if answer.is_right { moves.len() } else { moves.len().min(PLIES_OF_WRONG_ANSWER) };
            QuizReply {
                right: answer.is_right,
                text: self.text(answer, position, language),
                basis: if answer.is_right && self.is_mate {
                    Basis::Proved
                } else {
                    Basis::Searched
                },
                steps: Step::of_moves(position, &moves[..shown], language),
            }
        };
        self.answers.iter().map(|answer| (answer.line.moves[0].to_usi(), reply(answer))).collect()
    }

    fn text(
        &self,
        Answer { line, is_right }: &Answer,
        position: &Position,
        language: Language,
    ) -> String {
        let mv = language.line(position, &line.moves[..1]);
        let rate = line.score.win_rate().percent();
        if self.is_mate && *is_right {
            language.pick(format!("Right: {mv} mates."), format!("正解。{mv}で詰みます。"))
        } else if self.is_mate {
            language.pick(
                format!("No mate is found after {mv}."),
                format!("{mv}では詰みが見つかりません。"),
            )
        } else if *is_right {
            language.pick(
                format!("Right: {mv} keeps a win rate of {rate}%."),
                format!("正解。{mv}なら勝率{rate}%です。"),
            )
        } else if let Some(&reply) = line.moves.get(1) {
            let reply = language.line(&position.after(line.moves[0]), &[reply]);
            language.pick(
                format!("{mv} is met by {reply}, and leaves {rate}%."),
                format!("{mv}は{reply}とされて勝率{rate}%です。"),
            )
        } else {
            language.pick(format!("{mv} leaves {rate}%."), format!("{mv}は勝率{rate}%です。"))
        }
    }
}
