//! A review in brief: names, the result, each player's accuracy, and JSON.

use serde_json::{Value, json};
use shogi::Color;
use shogi::record::{Foul, Reason};

use super::{Label, Review, Verdict};
use crate::explain::json::{self, number};
use crate::formation::Formation;
use crate::language::player_name;
use crate::page::Block;
use crate::{Language, Phase};

/// A move's accuracy halves with every so much win rate that it loses.
const HALVING: f32 = 0.1;

/// The mean accuracy of moves with these losses, from 0 to 100; `None` of no moves.
pub(super) fn accuracy(losses: impl Iterator<Item = f32>) -> Option<f32> {
    let each: Vec<f32> = losses.map(|loss| 100.0 * (-loss / HALVING).exp2()).collect();
    (!each.is_empty()).then(|| each.iter().sum::<f32>() / each.len() as f32)
}

pub(super) fn shown(accuracy: Option<f32>) -> String {
    accuracy.map_or("–".into(), |accuracy| format!("{accuracy:.0}"))
}

impl Review {
    fn moves_of(&self, color: Color) -> impl Iterator<Item = &Verdict> + Clone {
        self.verdicts.iter().skip(usize::from(self.record.start().turn() != color)).step_by(2)
    }

    fn accuracy_of(&self, color: Color) -> Option<f32> {
        accuracy(self.moves_of(color).map(|verdict| verdict.loss))
    }

    pub(super) fn losses_in(&self, color: Color, phase: Phase) -> impl Iterator<Item = f32> {
        self.moves_of(color).filter(move |it| it.phase == phase).map(|verdict| verdict.loss)
    }

    pub(super) fn side(&self, color: Color, language: Language) -> &'static str {
        language.for_record(&self.record).side(color)
    }

    /// The number that the record gives the move with this index.
    fn number_of(&self, index: usize) -> usize {
        self.record.first_move_number() as usize + index
    }

    pub(super) fn title(&self, language: Language) -> String {
        let [black, white] =
            [Color::Black, Color::White].map(|color| player_name(&self.record, color, language));
        format!("▲{black} {} △{white}", language.pick("vs", "対"))
    }

    /// Black's win rate in the position with this index.
    pub(super) fn black_rate(&self, index: usize) -> f32 {
        let rate = self.looks[index].assessment.score.win_rate().get();
        if (self.record.start().turn() == Color::Black) == index.is_multiple_of(2) {
            rate
        } else {
            1.0 - rate
        }
    }

    /// The opening, with the castles as they stood when it ended.
    pub(super) fn formation(&self) -> Formation {
        let length =
            self.verdicts.iter().take_while(|verdict| verdict.phase == Phase::Opening).count();
        let moves: Vec<_> = self.verdicts.iter().take(length.max(40)).map(|it| it.mv).collect();
        Formation::of(&self.record.start().after_line(&moves))
    }

    fn foul(&self, foul: &Foul, language: Language) -> String {
        let (number, [_, english, japanese]) =
            (self.number_of(self.verdicts.len()), foul.kind.names());
        language.pick(
            format!(
                "Move {number}, {}, is illegal: {english}. The review ends before it.",
                foul.written
            ),
            format!(
                "{number}手目の{}は反則（{japanese}）のため、その手前までを検討しました。",
                foul.written
            ),
        )
    }

    /// Why `winner` won, in brackets. A resignation goes without saying.
    fn cause_of_win(&self, winner: Color, reason: Option<Reason>, language: Language) -> String {
        use Reason::*;
        let Some(reason) = reason else { return String::new() };
        let ([english, japanese], loser) = (reason.names(), self.side(!winner, language));
        let losers = format!("（{loser}の{japanese}）");
        match reason {
            Resignation => String::new(),
            Time => language.pick(format!(" ({loser} lost on time)"), losers),
            Foul | PerpetualCheck | FailedDeclaration | Disconnection | Forfeit => {
                language.pick(format!(" ({loser}'s {english})"), losers)
            }
            _ => language.pick(format!(" ({english})"), format!("（{japanese}）")),
        }
    }

    /// How the game ended, and why the review stops where it does if that is sooner.
    pub fn outcome(&self, language: Language) -> String {
        let (count, outcome) = (self.number_of(self.verdicts.len()) - 1, self.record.outcome());
        let word = outcome.reason.map(|reason| language.pick(reason.names()[0], reason.names()[1]));
        let result = match (outcome.winner, word.or(self.record.ending())) {
            (Some(winner), _) => {
                let side = self.side(winner, language);
                let cause = self.cause_of_win(winner, outcome.reason, language);
                language.pick(
                    format!("{side} won in {count} moves{cause}."),
                    format!("{count}手で{side}の勝ち{cause}。"),
                )
            }
            (None, Some(word)) => {
                language.pick(format!("{count} moves ({word})."), format!("{count}手で{word}。"))
            }
            (None, None) => language.pick(format!("{count} moves."), format!("{count}手。")),
        };
        let pass = self.record.has_pass().then(|| {
            language.pick("The review ends at a pass.", "パスの手前までを検討しました。").into()
        });
        let parts: Vec<String> = [result]
            .into_iter()
            .chain(self.record.foul().map(|foul| self.foul(foul, language)))
            .chain(pass)
            .collect();
        parts.join(language.pick(" ", ""))
    }

    /// Each player's accuracy by phase, and their marked moves.
    pub(super) fn scorecard(&self, language: Language) -> Block {
        let row = |name: String, cell: &dyn Fn(Color) -> String| {
            vec![name, cell(Color::Black), cell(Color::White)]
        };
        let word = language.pick("Accuracy", "正確度");
        let mut rows = vec![row(word.into(), &|color| shown(self.accuracy_of(color)))];
        rows.extend(Phase::ALL.map(|phase| {
            let cell = |color| shown(accuracy(self.losses_in(color, phase)));
            row(format!("　{}", phase.name(language)), &cell)
        }));
        rows.extend(Label::ALL.map(|label| {
            let cell = |color| {
                self.moves_of(color)
                    .filter(|verdict| verdict.label() == Some(label))
                    .count()
                    .to_string()
            };
            row(label.name(language).into(), &cell)
        }));
        Block::Table {
            head: row(String::new(), &|color| player_name(&self.record, color, language)),
            rows,
        }
    }

    /// The review as `kansosen review --json` lists it.
    pub fn to_json(&self, language: Language) -> Value {
        let (language, times) = (language.for_record(&self.record), self.record.times());
        let mut moves = Vec::new();
        self.for_each_position(|index, position| {
            let Some(verdict) = self.verdicts.get(index) else { return };
            let remarks = verdict.explanation.iter().flat_map(|it| &it.remarks);
            let sentences: Vec<_> =
                remarks.map(|it| json::sentence(it, position, language)).collect();
            let mut fields = json::present(json!({
                "move": verdict.mv.to_usi(),
                "number": position.move_number(),
                "seconds": times[index],
                "winrate_black": number(self.black_rate(index + 1)),
                "loss": number(verdict.loss),
                "phase": verdict.phase,
                "better": verdict.better.as_ref().map(|line| json::moves(&line.moves)),
                "mate": verdict.slip,
                "sentences": (!sentences.is_empty()).then_some(sentences),
            }));
            fields["label"] = json!(verdict.label());
            moves.push(fields);
        });
        let player = |color| {
            let of = |phase| accuracy(self.losses_in(color, phase)).map(number);
            let [opening, middlegame, endgame] = Phase::ALL.map(of);
            let all = self.accuracy_of(color).map(number);
            json!({ "name": self.record.player(color), "accuracy": { "all": all, "opening": opening, "middlegame": middlegame, "endgame": endgame } })
        };
        let foul = |foul: &Foul| json!({ "ply": self.verdicts.len() + 1, "kind": foul.kind.names()[0], "move": foul.written });
        json!({
            "start": self.record.start().sfen(),
            "judge": self.judge,
            "black": player(Color::Black),
            "white": player(Color::White),
            "winner": self.record.winner().map(json::side),
            "reason": self.record.outcome().reason,
            "foul": self.record.foul().map(foul),
            "turning_points": self.moments.iter().map(|index| index + 1).collect::<Vec<_>>(),
            "moves": moves,
        })
    }
}
