//! A study's results, for people and for programs.

use serde_json::{Value, json};

use super::facts::{CAPTURED, MOVED, REPLY};
use super::rules::{Counts, Rule};
use super::{Rules, Study, prolog, words};
use crate::Language;
use crate::explain::json::number;
use crate::page::{Block, Board, Report};

const EXAMPLES: usize = 3;
/// Each board is some five hundred elements of a page, so only the best rules get any.
const RULES_WITH_EXAMPLES: usize = 12;

impl Study<'_> {
    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    fn moves_of(&self, class: usize) -> usize {
        self.examples.iter().filter(|example| example.class == class).count()
    }

    /// Moves of different games that follow `rule`, with the clause's variables marked.
    fn boards(&self, rule: &Rule, language: Language) -> Vec<Board> {
        let mut following: Vec<_> = self
            .examples
            .iter()
            .filter(|it| it.class == rule.class && rule.clause.covers(&it.facts))
            .collect();
        following.dedup_by_key(|example| example.unit);
        let board = |example: &&super::sample::Example| {
            let moves = example.record.moves();
            let position = example.record.start().after_line(&moves[..example.index]);
            let (shown, number) = (&moves[example.index..][..2], example.facts.number);
            let caption = language.pick(format!("Move {number}: "), format!("{number}手目 "))
                + &language.line(&position, shown);
            let letters = ('A'..).zip(rule.clause.witnesses(&example.facts, 1 << MOVED));
            let mut marks: Vec<_> = letters
                .filter(|(_, piece)| *piece != CAPTURED)
                .map(|(letter, piece)| {
                    (piece == REPLY, example.facts.squares[piece].to_usi(), letter)
                })
                .collect();
            marks.sort_by_key(|(is_reply, ..)| !is_reply);
            let marks =
                marks.into_iter().map(|(_, square, letter)| (square, letter.to_string())).collect();
            let flipped = position.turn() == shogi::Color::White;
            Board {
                marks,
                flipped,
                arrow: Some(shown[0].to_usi()),
                ..Board::new(&position, caption)
            }
        };
        following
            .iter()
            .step_by((following.len() / EXAMPLES).max(1))
            .take(EXAMPLES)
            .map(board)
            .collect()
    }

    /// The report, with at most `most` rules for each class.
    pub fn to_report(&self, language: Language, most: usize) -> Report {
        let (tried, kept, moves) = (self.tried, self.rules.rules.len(), self.examples.len());
        let mut blocks = vec![Block::Text(language.pick(
            format!("From {moves} moves, {tried} rules were found, and {kept} held on what was set aside. Files and ranks are as Black sees them."),
            format!("{moves}手から{tried}個の規則が見つかり、取り分けておいた棋譜でも成り立ったのは{kept}個です。筋と段は先手から見た向きです。"),
        ))];
        blocks.extend(self.notices.iter().map(|notice| Block::Text(notice.text(language).into())));
        for (class, name) in self.rules.classes.iter().enumerate() {
            let own: Vec<&Rule> =
                self.rules.rules.iter().filter(|rule| rule.class == class).collect();
            let (title, count, unit) =
                (words::class(name, language), own.len(), usize::from(self.by_player[class]));
            if count > 0 {
                let (english, japanese) = (["games", "players"][unit], ["対局", "対局者"][unit]);
                blocks.push(Block::Heading(language.pick(
                    format!("{title}: {count} rules, confirmed on other {english}"),
                    format!("{title}：{count}個（別の{japanese}で確認）"),
                )));
            }
            for (rank, rule) in own.iter().take(most).enumerate() {
                let ([ours, theirs], lift, covered) = (
                    rule.set_aside.rates().map(|rate| 100.0 * rate),
                    rule.set_aside.lift(),
                    rule.all.covered[0],
                );
                blocks.extend([
                    Block::Text(format!("{}. {}", rank + 1, words::sentence(&rule.clause, language))),
                    Block::Code(format!("   {}", prolog::clause(&rule.clause, name))),
                    Block::Text(language.pick(
                        format!("   Covers {covered} moves. Set aside: {ours:.1}% of this class's moves of the piece, {theirs:.1}% of the others'; lift {lift:.1}."),
                        format!("   該当{covered}手。検証用の棋譜では、この駒の指し手の{ours:.1}%（ほかは{theirs:.1}%）で、{lift:.1}倍。"),
                    )),
                ]);
                blocks.extend(
                    (rank < RULES_WITH_EXAMPLES)
                        .then(|| Block::Boards(self.boards(rule, language))),
                );
            }
        }
        Report(blocks)
    }

    /// As `kansosen skill learn --json` prints it.
    pub fn to_json(&self, language: Language) -> Value {
        let counts = |it: Counts| json!({ "positives": it.covered[0], "negatives": it.covered[1], "of": it.moves, "lift": number(it.lift()) });
        let rule = |rule: &Rule| {
            let class = &self.rules.classes[rule.class];
            json!({
                "class": class,
                "clause": prolog::clause(&rule.clause, class),
                "sentence": words::sentence(&rule.clause, language),
                "run": Self::run_name(rule.class, rule.run),
                "coverage": counts(rule.all),
                "set_aside": counts(rule.set_aside),
            })
        };
        let class = |(index, name)| json!({ "name": name, "moves": self.moves_of(index), "set_aside": if self.by_player[index] { "players" } else { "games" } });
        json!({
            "classes": self.rules.classes.iter().enumerate().map(class).collect::<Value>(),
            "tried": self.tried,
            "rules": self.rules.rules.iter().map(rule).collect::<Value>(),
            "notices": self.notices.iter().map(|notice| notice.text(language)).collect::<Value>(),
        })
    }
}
