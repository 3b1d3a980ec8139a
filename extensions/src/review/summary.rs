//! A review in brief: names, the result, each player's accuracy, and JSON.

use serde_json::{Value, json};
use shogi::Color;
use shogi::record::{Foul, FoulKind};

use super::{Label, Review, Verdict};
use crate::formation::Formation;
use crate::json::{self, number};
use crate::language::{for_handicap, player_name};
use crate::page::Block;
use crate::{Language, Phase};

/// A move's accuracy halves with every so much win rate that it loses.
const HALVING: f32 = 0.1;

/// The mean accuracy, from 0 to 100; `None` of no moves.
pub(super) fn accuracy<'a>(verdicts: impl Iterator<Item = &'a Verdict>) -> Option<f32> {
    let each: Vec<f32> = verdicts.map(|verdict| 100.0 * (-verdict.loss / HALVING).exp2()).collect();
    (!each.is_empty()).then(|| each.iter().sum::<f32>() / each.len() as f32)
}

pub(super) fn shown(accuracy: Option<f32>) -> String {
    accuracy.map_or("–".into(), |accuracy| format!("{accuracy:.0}"))
}

fn foul_name(kind: FoulKind) -> [&'static str; 3] {
    match kind {
        FoulKind::TwoPawns => ["two_pawns", "two pawns on a file", "二歩"],
        FoulKind::PawnDropMate => ["pawn_drop_mate", "mate by a dropped pawn", "打ち歩詰め"],
        FoulKind::KingInCheck => ["king_in_check", "the king is left in check", "王手放置"],
        FoulKind::DeadPiece => ["dead_piece", "the piece could never move again", "行き所のない駒"],
        _ => ["impossible", "no piece can move so", "指せない手"],
    }
}

impl Review {
    pub(super) fn moves_of(&self, color: Color) -> impl Iterator<Item = &Verdict> + Clone {
        self.verdicts.iter().skip(usize::from(self.record.start().turn() != color)).step_by(2)
    }

    pub(super) fn side(&self, color: Color, language: Language) -> String {
        for_handicap(language.side(color).into(), &self.record.start())
    }

    pub(super) fn title(&self, language: Language) -> String {
        let [black, white] =
            [Color::Black, Color::White].map(|color| player_name(&self.record, color, language));
        format!("▲{black} {} △{white}", language.pick("vs", "対"))
    }

    /// Black's win rate in the position with this index.
    pub(super) fn black_rate(&self, index: usize) -> f32 {
        let rate = self.looks[index].assessment.score.win_rate();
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
        self.positions()
            .take(length.max(40) + 1)
            .last()
            .map(|position| Formation::of(&position))
            .unwrap_or_default()
    }

    fn foul(&self, foul: &Foul, language: Language) -> String {
        let (number, [_, english, japanese]) = (self.verdicts.len() + 1, foul_name(foul.kind));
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

    /// How the game ended, and why the review stops where it does if that is sooner.
    pub fn outcome(&self, language: Language) -> String {
        let count = self.verdicts.len();
        let result = match (
            self.record.winner().map(|winner| self.side(winner, language)),
            self.record.ending(),
        ) {
            (Some(side), _) => language.pick(
                format!("{side} won in {count} moves."),
                format!("{count}手で{side}の勝ち。"),
            ),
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
        let mut rows = vec![row(word.into(), &|color| shown(accuracy(self.moves_of(color))))];
        rows.extend(Phase::ALL.map(|phase| {
            let cell = |color| {
                shown(accuracy(self.moves_of(color).filter(|verdict| verdict.phase == phase)))
            };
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
        let moves = self.verdicts.iter().enumerate().map(|(index, verdict)| {
            let sentences = verdict
                .explanation
                .as_ref()
                .and_then(|it| it.to_json(language).remove("sentences"));
            let mut fields = json::present(json!({
                "move": verdict.mv.to_usi(),
                "winrate_black": number(self.black_rate(index + 1)),
                "loss": number(verdict.loss),
                "phase": verdict.phase,
                "better": verdict.better.as_ref().map(|line| json::moves(&line.moves)),
                "mate": verdict.slip,
                "sentences": sentences,
            }));
            fields["label"] = json!(verdict.label());
            fields
        });
        let player = |color| {
            let of = |phase| {
                accuracy(self.moves_of(color).filter(|verdict| verdict.phase == phase)).map(number)
            };
            let [opening, middlegame, endgame] = Phase::ALL.map(of);
            let all = accuracy(self.moves_of(color)).map(number);
            json!({ "name": self.record.player(color), "accuracy": { "all": all, "opening": opening, "middlegame": middlegame, "endgame": endgame } })
        };
        let foul = |foul: &Foul| json!({ "ply": self.verdicts.len() + 1, "kind": foul_name(foul.kind)[0], "move": foul.written });
        json!({
            "start": self.record.start().sfen(),
            "judge": self.judge,
            "black": player(Color::Black),
            "white": player(Color::White),
            "winner": self.record.winner().map(json::side),
            "foul": self.record.foul().map(foul),
            "turning_points": self.moments.iter().map(|index| index + 1).collect::<Vec<_>>(),
            "moves": moves.collect::<Value>(),
        })
    }
}
