//! The sentence on a threat.

use shogi::Position;

use super::quote;
use super::sentence::{Sentence, Topic, after_pass, without_pass};
use super::threat::{Threat, ThreatKind};
use crate::Text;
use crate::concepts::achievement::Achievement;
use crate::language::{EN, JA};

impl Threat {
    /// `position` is the one in which it was found.
    pub(crate) fn sentence(&self, position: &Position) -> Sentence {
        let origin = self.origin(position);
        let sentence = match &self.achievement {
            Some(achievement) => {
                let text = self.aim_text(&origin, achievement);
                Sentence::searched(Topic::Threat, position, text, self.visits)
            }
            None => Sentence::proved(Topic::Threat, position, self.mating_text(&origin)),
        };
        let line =
            if self.follows_pass() { after_pass(&self.line) } else { without_pass(&self.line) };
        let target = self
            .achievement
            .as_ref()
            .map(|achievement| achievement.square)
            .or(position.king(!self.by));
        let mut squares = Vec::from_iter([self.line[0].to_sq()].into_iter().chain(target));
        squares.dedup();
        sentence.with_line(line).with_squares(squares)
    }

    fn aim_text(&self, origin: &Position, achievement: &Achievement) -> Text {
        let (line, aim) = (quote::moves(origin, &self.line), achievement.as_aim());
        Text::new(
            format!("{} threatens to {} with {}.", EN.side(self.by), aim.english, line.english),
            format!(
                "{}は次に{}で{}手を狙っています。",
                JA.side(self.by),
                line.japanese,
                aim.japanese
            ),
        )
    }

    fn mating_text(&self, origin: &Position) -> Text {
        let (attacker, defender) = (EN.side(self.by), EN.side(!self.by));
        let king = format!("{}玉", JA.side(!self.by));
        if origin.turn() != self.by {
            let evasion = quote::moves(origin, &self.line[..1]);
            let mate = quote::mate(&origin.after(self.line[0]), &self.line[1..]);
            return Text::new(
                format!(
                    "{defender} is mated whatever the reply: {} allows {}.",
                    evasion.english, mate.english
                ),
                format!(
                    "{king}はどう応じても詰みで、{}には{}です。",
                    evasion.japanese, mate.japanese
                ),
            );
        }
        let Text { english: mate, japanese: mate_ja } = quote::mate(origin, &self.line);
        match self.kind {
            ThreatKind::Mate => Text::new(
                format!("{attacker} has {mate}."),
                format!("{king}には{mate_ja}があります。"),
            ),
            ThreatKind::Brinkmate => Text::new(
                format!("{defender} is in brinkmate: nothing stops the threat of {mate}."),
                format!("{king}は必至で、{mate_ja}を受ける手がありません。"),
            ),
            _ if self.only_checks => Text::new(
                format!("{attacker} threatens {mate}, and only checks can put it off."),
                format!("{king}は詰めろ（{mate_ja}）で、王手を続けるほかに受けがありません。"),
            ),
            _ => Text::new(
                format!("{attacker} threatens {mate}."),
                format!("{king}は詰めろで、放置すると{mate_ja}です。"),
            ),
        }
    }
}
