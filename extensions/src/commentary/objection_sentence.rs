//! The sentence on a move other than the best.

use shogi::Position;

use super::appraisal::Appraisal;
use super::best_move::add_reasons;
use super::objection::{Flaw, Objection, Role};
use super::quote;
use super::reasons::{Reason, worth_mentioning};
use super::sentence::{Sentence, Topic, without_pass};
use crate::Text;
use crate::language::{EN, JA};

/// In a worse position than this, no move is called 有力.
const MIN_PERCENT_OF_PROMISING_MOVE: u32 = 25;

impl Objection {
    /// `position` is the one before the move. `None` if it is the best move, which has its own sentence.
    pub(super) fn sentence(&self, position: &Position, appraisal: &Appraisal) -> Option<Sentence> {
        if self.flaw == Flaw::IsBest || self.line.moves[0] == appraisal.best.moves[0] {
            return None;
        }
        let text = if self.is_already_lost() {
            self.in_lost_game(position, appraisal)
        } else if self.flaw == Flaw::None {
            self.as_good(position, appraisal)
        } else {
            self.as_mistake(position, appraisal)
        };
        let searched =
            Sentence::searched(Topic::Alternative, position, text.clone(), self.line.visits);
        let Some(reason) = &appraisal.against_other else {
            return Some(
                searched
                    .with_line(without_pass(&self.line.moves))
                    .with_squares(vec![self.line.moves[0].to_sq()]),
            );
        };
        let is_proved = reason.is_proved && !self.is_already_lost();
        let sentence =
            if is_proved { Sentence::proved(Topic::Alternative, position, text) } else { searched };
        Some(sentence.with_line(reason.line.clone()).with_squares(reason.squares.clone()))
    }

    fn quoted(&self, position: &Position) -> Text {
        quote::moves(position, &self.line.moves[..1])
    }

    fn in_lost_game(&self, position: &Position, appraisal: &Appraisal) -> Text {
        let (mv, mover) = (self.quoted(position), position.turn());
        let mut text = Text::new(
            format!("{} is already lost; the cause lies earlier.", EN.side(mover)),
            format!("すでに{}の敗勢で、敗因はこれより前にあります。", JA.side(mover)),
        );
        if let Some(mate) = appraisal.against_other.as_ref().filter(|reason| reason.is_proved) {
            text.english += &format!(" {} {}.", mv.english, mate.predicate.english);
            text.japanese += &format!("{}は、{}。", mv.japanese, mate.predicate.japanese);
        }
        text
    }

    fn as_good(&self, position: &Position, appraisal: &Appraisal) -> Text {
        let (mv, percent) = (self.quoted(position), self.line.score.win_rate().percent());
        let verdict = if percent < MIN_PERCENT_OF_PROMISING_MOVE {
            "でも大差ありません"
        } else {
            "も有力です"
        };
        let mut text = Text::new(
            format!("{} is about as good ({percent}%).", mv.english),
            format!("{}{verdict}（勝率{percent}%）。", mv.japanese),
        );
        add_reasons(&mut text, &worth_mentioning(&appraisal.other_reasons));
        text
    }

    fn as_mistake(&self, position: &Position, appraisal: &Appraisal) -> Text {
        let Text { english: mv, japanese: mv_ja } = self.quoted(position);
        let subject = match self.role {
            Role::Tempting => {
                Text::new(format!("{mv} looks natural, but it"), format!("一見自然な{mv_ja}は、"))
            }
            Role::Asked | Role::Tried => Text::new(mv, format!("{mv_ja}は、")),
            Role::Played => Text::new(format!("The game's {mv}"), format!("本譜の{mv_ja}は、")),
        };
        let best = quote::moves(position, &appraisal.best.moves[..1]);
        let predicate = match (&appraisal.against_other, appraisal.merit_of_other()) {
            (Some(reason), _) => reason.predicate.clone(),
            (None, Some(Reason { predicate: merit, .. })) => Text::new(
                format!("{}, yet {} is stronger", merit.english, best.english),
                format!("{}が、ここは{}が勝ります", merit.japanese, best.japanese),
            ),
            _ if appraisal.distinctive_reasons().is_empty() => Text::new(
                format!("falls short of {}", best.english),
                format!("{}に及びません", best.japanese),
            ),
            _ => Text::new(
                format!("misses the chance of {}", best.english),
                format!("{}を逃しています", best.japanese),
            ),
        };
        let (from, to) = (self.best_win_rate.percent(), self.line.score.win_rate().percent());
        // In a handicap game, a mistake may leave the win rate at 99%.
        let fall = match self.flaw {
            Flaw::AllowsMate => Text::default(),
            _ if from == to => Text::new(format!(" (still {to}%)"), format!("（勝率はまだ{to}%）")),
            // Two brackets in a row read badly.
            _ if predicate.japanese.ends_with('）') => Text::new(
                format!(". The win rate falls from {from}% to {to}%"),
                format!("。勝率は{from}%から{to}%に下がります"),
            ),
            _ => Text::new(format!(" ({from}% to {to}%)"), format!("（勝率{from}%→{to}%）")),
        };
        Text::new(
            format!("{} {}{}.", subject.english, predicate.english, fall.english),
            format!("{}{}{}。", subject.japanese, predicate.japanese, fall.japanese),
        )
    }
}
