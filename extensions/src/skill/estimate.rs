//! Which class each side of a game resembles, and by which rules.

use shogi::Color;
use shogi::record::Record;

use super::classifier::Usage;
use super::rules::{Rule, Rules};
use super::{json, prolog, words};
use crate::document::{Block, Document};
use crate::json::{Chance, Number};
use crate::{Error, Language};

const MAX_REASONS: usize = 3;
/// A review shows an estimate only if each side has made this many moves.
const MIN_MOVES_IN_REVIEW: usize = 20;

/// A rule that a side followed, and that speaks for its likeliest class.
struct Reason<'a> {
    rule: &'a Rule,
    times: u32,
    /// How much it adds to the class's log odds, compared with the mean over the classes.
    weight: f32,
}

/// What the rules make of one side of one game.
struct SideEstimate<'a> {
    /// The chance of each class that is not withheld.
    chances: Vec<f32>,
    /// The weightiest comes first.
    reasons: Vec<Reason<'a>>,
    moves: usize,
}

impl<'a> SideEstimate<'a> {
    fn new(rules: &'a Rules, record: &Record, color: Color) -> Self {
        let usage = Usage::of(&rules.rules, record, color);
        let models = &rules.weights[..rules.weights.len() - rules.withheld];
        let chances = usage.chances(models);
        let likeliest =
            (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).expect("a class");
        let mut reasons = Vec::new();
        for (index, rule) in rules.rules.iter().enumerate() {
            let mean =
                models.iter().map(|weights| weights[index]).sum::<f32>() / models.len() as f32;
            let weight = (models[likeliest][index] - mean) * usage.excess[index];
            let times = usage.times[index];
            if rule.class == likeliest && times > 0 && weight > 0.0 {
                reasons.push(Reason { rule, times, weight });
            }
        }
        reasons.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        reasons.truncate(MAX_REASONS);
        Self { chances, reasons, moves: usage.moves }
    }

    fn to_json(&self, classes: &[String], language: Language) -> json::EstimatedSide {
        let reason = |&Reason { rule, times, weight }: &Reason| json::FollowedRule {
            class: classes[rule.class].clone(),
            clause: prolog::clause(&rule.clause, &classes[rule.class]),
            sentence: words::sentence(&rule.clause, language),
            times,
            weight: Number(weight),
        };
        json::EstimatedSide {
            classes: classes
                .iter()
                .cloned()
                .zip(self.chances.iter().copied().map(Chance))
                .collect(),
            moves: self.moves,
            rules: self.reasons.iter().map(reason).collect(),
        }
    }
}

/// What the rules make of both sides of a game.
pub struct Estimate<'a> {
    classes: &'a [String],
    record: &'a Record,
    black: SideEstimate<'a>,
    white: SideEstimate<'a>,
}

impl Rules {
    /// Which class each side of `record` resembles.
    ///
    /// # Errors
    /// The rules are about mistakes, not about classes of players.
    pub fn estimate<'a>(&'a self, record: &'a Record) -> Result<Estimate<'a>, Error> {
        if self.weights.is_empty() {
            return Err(Error::Input(
                "these rules tell moves apart, not players, so they give no estimate".into(),
            ));
        }
        Ok(Estimate {
            classes: &self.classes,
            record,
            black: SideEstimate::new(self, record, Color::Black),
            white: SideEstimate::new(self, record, Color::White),
        })
    }
}

impl Estimate<'_> {
    /// As `kansosen skill estimate --json` lists it.
    pub fn to_json(&self, language: Language) -> json::Estimate {
        json::Estimate {
            black: self.black.to_json(self.classes, language),
            white: self.white.to_json(self.classes, language),
        }
    }

    /// A report for people, under `heading`.
    pub fn to_report(&self, heading: &str, language: Language) -> Document {
        Document([vec![Block::Heading(heading.into())], self.to_blocks(language)].concat())
    }

    fn to_blocks(&self, language: Language) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (color, mark, side) in
            [(Color::Black, '▲', &self.black), (Color::White, '△', &self.white)]
        {
            let name = language.player(self.record, color);
            let chances: Vec<String> = self
                .classes
                .iter()
                .zip(&side.chances)
                .map(|(class, &chance)| {
                    format!(
                        "{} {}%",
                        words::class(class, language),
                        engine::WinRate::new(chance).percent()
                    )
                })
                .collect();
            let chances = chances.join(language.pick(", ", "、"));
            blocks.push(Block::Text(format!("{mark}{name}: {chances}")));
            for Reason { rule, times, .. } in &side.reasons {
                let sentence = words::sentence(&rule.clause, language);
                blocks.push(Block::Text(language.pick(
                    format!("  - {sentence} ({times}x)"),
                    format!("　・{sentence}（{times}回）"),
                )));
            }
        }
        blocks
    }

    /// The estimate as a section of a review's page. It is empty unless the game is an even one
    /// and long enough, since the estimate would then mean nothing.
    pub(crate) fn to_section(&self, language: Language) -> Vec<Block> {
        if self.record.handicap() != Some("平手")
            || self.black.moves.min(self.white.moves) < MIN_MOVES_IN_REVIEW
        {
            return Vec::new();
        }
        let caveat = language.pick(
            "Whose games each side's moves resemble, by learned rules. It is a likeness of style from one game, not a rating.",
            "学習した規則で見た、指し方の似ている層です。一局だけの傾向で、棋力の判定ではありません。",
        );
        [Block::Heading(language.pick("Style", "指し方の傾向").into()), Block::Text(caveat.into())]
            .into_iter()
            .chain(self.to_blocks(language))
            .collect()
    }
}
