//! The sentence on what is wrong with a move.

use shogi::Position;

use super::objection::{Flaw, Objection, Role};
use super::quote;
use super::sentence::{Sentence, Topic, without_pass};
use crate::Text;

impl Objection {
    /// `position` is the one before the move.
    pub(super) fn sentence(&self, position: &Position) -> Sentence {
        let text = self.text(position);
        let sentence = if self.flaw == Flaw::AllowsMate {
            Sentence::proved(Topic::Alternative, position, text)
        } else {
            Sentence::searched(Topic::Alternative, position, text, self.line.visits)
        };
        sentence.with_line(without_pass(&self.line.moves))
    }

    fn text(&self, position: &Position) -> Text {
        let Text { english: mv, japanese: mv_ja } = quote::moves(position, &self.line.moves[..1]);
        if self.flaw == Flaw::None {
            let percent = self.line.score.win_rate().percent();
            return Text::new(
                format!("{mv} is a good move, with a win rate of {percent}%."),
                format!("{mv_ja}は有力で、勝率は{percent}%です。"),
            );
        }
        let subject = match self.role {
            Role::Tempting => Text::new(
                format!("{mv} looks natural, but it"),
                format!("{mv_ja}は自然に見えますが、"),
            ),
            Role::Asked => Text::new(mv, format!("{mv_ja}は、")),
            Role::Played => Text::new(format!("The game's {mv}"), format!("本譜の{mv_ja}は、")),
        };
        let harm = self.harm(position);
        Text::new(
            format!("{} {}.", subject.english, harm.english),
            format!("{}{}。", subject.japanese, harm.japanese),
        )
    }

    /// The rest of a sentence whose subject is the move.
    fn harm(&self, position: &Position) -> Text {
        let after = position.after(self.line.moves[0]);
        let replies = &self.line.moves[1..];
        let (from, to) = (self.best_win_rate.percent(), self.line.score.win_rate().percent());
        match &self.flaw {
            Flaw::AllowsMate => {
                let mate = quote::mate(&after, replies);
                Text::new(
                    format!("allows {}", mate.english),
                    format!("{}で負けになります", mate.japanese),
                )
            }
            Flaw::MissesMate => Text::new(
                format!("lets the mate slip, leaving a win rate of {to}%"),
                format!("この詰みを逃します（勝率{to}%）"),
            ),
            Flaw::LosesMaterial(gain) => {
                let line = quote::moves(&after, &replies[..gain.plies - 1]);
                let fall = if from == to {
                    Text::new(format!("still {to}%"), format!("{to}%"))
                } else {
                    Text::new(format!("{from}% to {to}%"), format!("{from}%→{to}%"))
                };
                Text::new(
                    format!(
                        "loses {} after {} ({})",
                        gain.in_english(),
                        line.english,
                        fall.english
                    ),
                    format!(
                        "{}で{}になります（勝率{}）",
                        line.japanese,
                        gain.in_japanese('損'),
                        fall.japanese
                    ),
                )
            }
            // In a handicap game, a mistake may leave the win rate at 99%.
            _ if from == to => Text::new(
                format!("narrows the lead, though the win rate is still {to}%"),
                format!("優位を縮めてしまいます（勝率はまだ{to}%です）"),
            ),
            _ if replies.is_empty() => Text::new(
                format!("drops the win rate from {from}% to {to}%"),
                format!("勝率が{from}%から{to}%に下がります"),
            ),
            _ => {
                let line = quote::beginning(&after, replies);
                Text::new(
                    format!("drops the win rate from {from}% to {to}% after {}", line.english),
                    format!("{}と進んで勝率が{from}%から{to}%に下がります", line.japanese),
                )
            }
        }
    }
}
