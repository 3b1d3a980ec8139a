//! A study's results, for people and for programs.

use super::aleph::file_stem;
use super::facts::{CAPTURED, MOVED, REPLY};
use super::learn::Study;
use super::rules::{Counts, Rule, Rules};
use super::sample::{Example, Units};
use super::{json, prolog, words};
use crate::Language;
use crate::document::{Block, Diagram, Document};
use crate::json::Number;

const BOARDS_PER_RULE: usize = 3;
/// Each board is some five hundred elements of a page, so only a class's best rules get any.
const MAX_RULES_WITH_BOARDS: usize = 12;

/// The position before `example`'s move, with the letters of `rule`'s variables on their squares.
fn board(rule: &Rule, example: &Example, language: Language) -> Diagram {
    let moves = example.record.moves();
    let position = example.record.start().after_line(&moves[..example.index]);
    let move_and_reply = &moves[example.index..][..2];
    let number = example.facts.number;
    let caption = language.pick(format!("Move {number}: "), format!("{number}手目 "))
        + &language.line(&position, move_and_reply);
    let mut lettered: Vec<_> =
        ('A'..).zip(rule.clause.witnesses(&example.facts, 1 << MOVED)).collect();
    lettered.retain(|&(_, piece)| piece != CAPTURED);
    // The reply may share a square with the piece that it takes. Its letter is listed first.
    lettered.sort_by_key(|&(_, piece)| piece != REPLY);
    let mark = |(letter, piece): (char, usize)| {
        (example.facts.squares[piece].to_usi(), letter.to_string())
    };
    Diagram {
        marks: lettered.into_iter().map(mark).collect(),
        flipped: position.turn() == shogi::Color::White,
        arrow: Some(move_and_reply[0].to_usi()),
        ..Diagram::new(&position, caption)
    }
}

/// The sentence that says how many moves `rule` covers.
fn statistics(rule: &Rule, language: Language) -> String {
    let covered = rule.all.covered.positives;
    let ours = 100.0 * rule.set_aside.positive_rate();
    let theirs = 100.0 * rule.set_aside.negative_rate();
    let lift = rule.set_aside.lift();
    language.pick(
        format!("Covers {covered} moves. Set aside: {ours:.1}% of this class's moves of the piece, {theirs:.1}% of the others'; lift {lift:.1}."),
        format!("該当{covered}手。検証用の棋譜では、この駒の指し手の{ours:.1}%（ほかは{theirs:.1}%）で、{lift:.1}倍。"),
    )
}

impl Study<'_> {
    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Boards for a few moves that follow `rule`, by different players or from different games.
    fn boards(&self, rule: &Rule, language: Language) -> Vec<Diagram> {
        let mut following: Vec<_> = self
            .examples
            .iter()
            .filter(|example| example.class == rule.class && rule.clause.covers(&example.facts))
            .collect();
        following.dedup_by_key(|example| example.unit);
        let step = (following.len() / BOARDS_PER_RULE).max(1);
        following
            .iter()
            .step_by(step)
            .take(BOARDS_PER_RULE)
            .map(|example| board(rule, example, language))
            .collect()
    }

    /// The section on one class, which is empty if the class has no rules.
    fn section(&self, class: usize, max_rules: usize, language: Language) -> Vec<Block> {
        let rules: Vec<&Rule> =
            self.rules.rules.iter().filter(|rule| rule.class == class).collect();
        if rules.is_empty() {
            return Vec::new();
        }
        let name = &self.rules.classes[class];
        let title = words::class(name, language);
        let count = rules.len();
        let units = match self.units[class] {
            Units::Players => language.pick("players", "対局者"),
            Units::Games => language.pick("games", "対局"),
        };
        let mut blocks = vec![Block::Heading(language.pick(
            format!("{title}: {count} rules, confirmed on other {units}"),
            format!("{title}：{count}個（別の{units}で確認）"),
        ))];
        for (index, rule) in rules.iter().take(max_rules).enumerate() {
            let sentence = words::sentence(&rule.clause, language);
            blocks.push(Block::Text(format!("{}. {sentence}", index + 1)));
            blocks.push(Block::Code(format!("   {}", prolog::clause(&rule.clause, name))));
            blocks.push(Block::Text(format!("   {}", statistics(rule, language))));
            if index < MAX_RULES_WITH_BOARDS {
                blocks.push(Block::Diagrams(self.boards(rule, language)));
            }
        }
        blocks
    }

    /// The report, with at most `max_rules` for each class.
    pub fn to_report(&self, language: Language, max_rules: usize) -> Document {
        let moves = self.examples.len();
        let tried = self.tried;
        let kept = self.rules.rules.len();
        let mut blocks = vec![Block::Text(language.pick(
            format!("From {moves} moves, {tried} rules were found, and {kept} held on what was set aside. Files and ranks are as Black sees them."),
            format!("{moves}手から{tried}個の規則が見つかり、取り分けておいた棋譜でも成り立ったのは{kept}個です。筋と段は先手から見た向きです。"),
        ))];
        blocks.extend(self.notices.iter().map(|notice| Block::Text(notice.text(language))));
        for class in 0..self.rules.classes.len() {
            blocks.extend(self.section(class, max_rules, language));
        }
        Document(blocks)
    }

    /// As `kansosen skill learn --json` prints it.
    pub fn to_json(&self, language: Language) -> json::Study {
        let names = &self.rules.classes;
        let coverage = |counts: Counts| json::Coverage {
            positives: counts.covered.positives,
            negatives: counts.covered.negatives,
            of: counts.moves.into(),
            lift: Number(counts.lift()),
        };
        let rule = |rule: &Rule| json::Rule {
            class: names[rule.class].clone(),
            clause: prolog::clause(&rule.clause, &names[rule.class]),
            sentence: words::sentence(&rule.clause, language),
            run: file_stem(rule.class, rule.kind),
            coverage: coverage(rule.all),
            set_aside: coverage(rule.set_aside),
        };
        let class = |class: usize| json::Class {
            name: names[class].clone(),
            moves: self.examples.iter().filter(|example| example.class == class).count(),
            set_aside: self.units[class],
        };
        json::Study {
            classes: (0..names.len()).map(class).collect(),
            tried: self.tried,
            rules: self.rules.rules.iter().map(rule).collect(),
            notices: self.notices.iter().map(|notice| notice.text(language)).collect(),
        }
    }
}
