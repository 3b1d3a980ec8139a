//! From the rules that a side's moves follow to the chance that it is of each class.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use shogi::Color;
use shogi::record::Record;

use super::cohorts::Cohorts;
use super::rules::Rules;
use super::sample::{Example, STRETCHES, facts_of, stretch};
use super::{prolog, words};
use crate::explain::json::number;
use crate::language::player_name;
use crate::logistic::{self, logit, predict};
use crate::page::{Block, Report};
use crate::parallel::share_out;
use crate::{Error, Language};

const MOST_SIDES: usize = 2500;
const RIDGE: f64 = 100.0;
const SHOWN: usize = 3;

/// What the rules make of one side of one game.
struct Side {
    chances: Vec<f32>,
    /// The rules that count most for the likeliest class: index, times followed, and weight.
    reasons: Vec<(usize, u32, f32)>,
    moves: usize,
}

/// What the rules make of both sides of a game.
pub struct Estimate<'a> {
    rules: &'a Rules,
    record: &'a Record,
    sides: [Side; 2],
}

impl Rules {
    /// For each rule: how often the side followed it, and by how many standard deviations that is
    /// more than usual for moves of those numbers. So a game's length says nothing by itself.
    fn surprises(&self, record: &Record, color: Color) -> (Vec<u32>, Vec<f32>, usize) {
        let moves = facts_of(record, color, |_, number| {
            self.rules.iter().any(|rule| rule.usual[stretch(number)] > 0.0)
        });
        let of_rule = |rule: &super::rules::Rule| {
            let followed =
                moves.iter().filter(|(_, facts)| rule.clause.covers(facts)).count() as u32;
            let expected: f32 =
                moves.iter().map(|(_, facts)| rule.usual[stretch(facts.number)]).sum();
            (followed, ((followed as f32 - expected) / (expected + 0.5).sqrt()).min(3.0))
        };
        let (followed, surprises) = self.rules.iter().map(of_rule).unzip();
        (followed, surprises, moves.len())
    }

    /// Fits the odds of each class against the first, as if all were equally common.
    pub(super) fn fit(
        &mut self,
        cohorts: &Cohorts,
        examples: &[Example],
        threads: usize,
    ) -> Result<(), Error> {
        let workers = &mut vec![(); threads];
        let usual = share_out(workers, &self.rules, |(), rule| {
            let mut tallies = [(0.0_f32, 0.0_f32); STRETCHES];
            for Example { facts, .. } in examples.iter().step_by(examples.len() / 50_000 + 1) {
                let (covered, all) = &mut tallies[stretch(facts.number)];
                (*covered, *all) = (*covered + f32::from(rule.clause.covers(facts)), *all + 1.0);
            }
            Ok(tallies.map(|(covered, all)| (covered / all.max(1.0) * 1e4).round() / 1e4).to_vec())
        })?;
        self.rules.iter_mut().zip(usual).for_each(|(rule, usual)| rule.usual = usual);
        let mut sides = Vec::new();
        for (index, class) in cohorts.classes.iter().enumerate() {
            let chosen = Rng::with_seed(0)
                .choose_multiple(class.members.iter(), MOST_SIDES.min(class.members.len()));
            let importance = 1.0 / chosen.len() as f32;
            sides.extend(chosen.into_iter().map(|member| (index, member, importance)));
        }
        let rows = share_out(workers, &sides, |(), (_, member, _)| {
            Ok(self.surprises(member.record, member.color).1)
        })?;
        let (scale, classes) =
            (sides.len() as f32 / self.classes.len() as f32, Vec::from_iter(0..self.classes.len()));
        self.weights = share_out(workers, &classes, |(), &class| {
            if class == 0 {
                return Ok(vec![0.0; self.rules.len() + 1]);
            }
            let pair = rows.iter().zip(&sides).filter(|(_, side)| side.0 == 0 || side.0 == class);
            let examples: Vec<_> =
                pair.map(|(row, side)| (&row[..], side.0 == class, side.2 * scale)).collect();
            Ok(logistic::fit(&examples, self.rules.len(), RIDGE)
                .iter()
                .map(|weight| (weight * 1e4).round() / 1e4)
                .collect())
        })?;
        Ok(())
    }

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
        let side = |color| {
            let (followed, surprises, moves) = self.surprises(record, color);
            let told = &self.weights[..self.weights.len() - self.withheld];
            let raw: Vec<f32> =
                told.iter().map(|weights| logit(predict(weights, &surprises)).exp()).collect();
            let top = (0..raw.len()).max_by(|&a, &b| raw[a].total_cmp(&raw[b])).expect("a class");
            let mean = |index: usize| {
                told.iter().map(|weights| weights[index]).sum::<f32>() / raw.len() as f32
            };
            let weighed = (0..self.rules.len()).map(|index| {
                (
                    index,
                    followed[index],
                    (self.weights[top][index] - mean(index)) * surprises[index],
                )
            });
            let mut reasons: Vec<_> = weighed
                .filter(|&(index, followed, weight)| {
                    followed > 0 && weight > 0.0 && self.rules[index].class == top
                })
                .collect();
            reasons.sort_by(|a, b| b.2.total_cmp(&a.2));
            reasons.truncate(SHOWN);
            Side {
                chances: raw.iter().map(|chance| chance / raw.iter().sum::<f32>()).collect(),
                reasons,
                moves,
            }
        };
        Ok(Estimate { rules: self, record, sides: [Color::Black, Color::White].map(side) })
    }
}

impl Estimate<'_> {
    /// As `kansosen skill estimate --json` lists it.
    pub fn to_json(&self, language: Language) -> Value {
        let side = |side: &Side| {
            let classes: Map<_, _> = self
                .rules
                .classes
                .iter()
                .zip(&side.chances)
                .map(|(name, &chance)| (name.clone(), number(chance)))
                .collect();
            let reason = |&(index, times, weight): &(usize, u32, f32)| {
                let (rule, class) =
                    (&self.rules.rules[index], &self.rules.classes[self.rules.rules[index].class]);
                let (clause, sentence) =
                    (prolog::clause(&rule.clause, class), words::sentence(&rule.clause, language));
                json!({ "class": class, "clause": clause, "sentence": sentence, "times": times, "weight": number(weight) })
            };
            json!({ "classes": classes, "moves": side.moves, "rules": side.reasons.iter().map(reason).collect::<Value>() })
        };
        json!({ "black": side(&self.sides[0]), "white": side(&self.sides[1]) })
    }

    /// For people, under `heading`.
    pub fn to_report(&self, heading: &str, language: Language) -> Report {
        Report([vec![Block::Heading(heading.into())], self.to_blocks(language)].concat())
    }

    fn to_blocks(&self, language: Language) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (color, side) in Color::iter().zip(&self.sides) {
            let name = player_name(self.record, color, language);
            let chances = self.rules.classes.iter().zip(&side.chances);
            let chances: Vec<String> = chances
                .map(|(class, &chance)| {
                    format!(
                        "{} {}%",
                        words::class(class, language),
                        crate::language::percent(chance)
                    )
                })
                .collect();
            blocks.push(Block::Text(format!(
                "{}{name}: {}",
                ['▲', '△'][color.to_index()],
                chances.join(language.pick(", ", "、"))
            )));
            blocks.extend(side.reasons.iter().map(|&(index, times, _)| {
                let sentence = words::sentence(&self.rules.rules[index].clause, language);
                Block::Text(language.pick(
                    format!("  - {sentence} ({times}x)"),
                    format!("　・{sentence}（{times}回）"),
                ))
            }));
        }
        blocks
    }

    /// The same, as a section of a review's page; nothing where it would mean nothing.
    pub(crate) fn to_section(&self, language: Language) -> Vec<Block> {
        const LEAST_MOVES: usize = 20;
        if self.record.handicap() != Some("平手")
            || self.sides.iter().any(|side| side.moves < LEAST_MOVES)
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
