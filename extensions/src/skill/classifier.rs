//! A logistic model that tells a side's class from how often its moves follow each rule.

use fastrand::Rng;
use rayon::prelude::*;
use shogi::Color;
use shogi::record::Record;

use super::cohorts::Cohorts;
use super::rules::{Rule, Rules};
use super::sample::{Example, STRETCHES, facts_of, stretch};
use crate::logistic::{self, logit, predict};

const MAX_SIDES_PER_CLASS: usize = 2500;
/// A rule's usual rates are measured on at most this many examples.
const MAX_RATE_EXAMPLES: usize = 50_000;
/// No single rule counts for more than this many standard deviations.
const MAX_EXCESS: f32 = 3.0;
/// The precision of the Gaussian prior on the weights.
const RIDGE: f64 = 100.0;

/// How the moves of one side of one game follow the rules.
pub(super) struct Usage {
    /// How many moves were looked at.
    pub moves: usize,
    /// For each rule, how many of those follow it.
    pub times: Vec<u32>,
    /// For each rule, by how many standard deviations that is more than usual for moves of those
    /// numbers. These are the model's features, so a game's length says nothing by itself.
    pub excess: Vec<f32>,
}

impl Usage {
    pub(super) fn of(rules: &[Rule], record: &Record, color: Color) -> Self {
        let moves = facts_of(record, color, |_, number| {
            rules.iter().any(|rule| rule.usual_rates[stretch(number)] > 0.0)
        });
        let mut usage = Self { moves: moves.len(), times: Vec::new(), excess: Vec::new() };
        for rule in rules {
            let times = moves.iter().filter(|(_, facts)| rule.clause.covers(facts)).count() as u32;
            let expected: f32 =
                moves.iter().map(|(_, facts)| rule.usual_rates[stretch(facts.number)]).sum();
            usage.times.push(times);
            usage
                .excess
                .push(((times as f32 - expected) / (expected + 0.5).sqrt()).min(MAX_EXCESS));
        }
        usage
    }

    /// The chance that the side is of each class, given each class's model.
    pub(super) fn chances(&self, models: &[Vec<f32>]) -> Vec<f32> {
        let odds: Vec<f32> =
            models.iter().map(|weights| logit(predict(weights, &self.excess)).exp()).collect();
        let total: f32 = odds.iter().sum();
        odds.iter().map(|odds| odds / total).collect()
    }
}

/// Four decimals keep the file of rules short.
fn rounded(value: f32) -> f32 {
    (value * 1e4).round() / 1e4
}

/// The share of the `examples` that `rule` covers, in each stretch of a game.
fn usual_rates(rule: &Rule, examples: &[Example]) -> Vec<f32> {
    let mut covered = [0.0_f32; STRETCHES];
    let mut all = [0.0_f32; STRETCHES];
    for Example { facts, .. } in examples.iter().step_by(examples.len() / MAX_RATE_EXAMPLES + 1) {
        covered[stretch(facts.number)] += f32::from(rule.clause.covers(facts));
        all[stretch(facts.number)] += 1.0;
    }
    covered.iter().zip(all).map(|(covered, all)| rounded(covered / all.max(1.0))).collect()
}

/// Fills in the usual rates of `rules`, and a model for each class. A model gives its class's odds
/// against the first class, as if all classes were equally common.
pub(super) fn fit(rules: &mut Rules, cohorts: &Cohorts, examples: &[Example]) {
    rules.rules.par_iter_mut().for_each(|rule| rule.usual_rates = usual_rates(rule, examples));
    let mut usages: Vec<Vec<Usage>> = Vec::new();
    for class in &cohorts.classes {
        let count = MAX_SIDES_PER_CLASS.min(class.members.len());
        let sides = Rng::with_seed(0).choose_multiple(class.members.iter(), count);
        usages.push(
            sides.par_iter().map(|side| Usage::of(&rules.rules, side.record, side.color)).collect(),
        );
    }
    let mean_class_size = usages.iter().map(Vec::len).sum::<usize>() as f32 / usages.len() as f32;
    let labelled = |class: usize, label: bool| {
        let importance = 1.0 / usages[class].len() as f32 * mean_class_size;
        usages[class].iter().map(move |usage| (&usage.excess[..], label, importance))
    };
    let features = rules.rules.len();
    let model = |class: usize| {
        if class == 0 {
            return vec![0.0; features + 1];
        }
        let sides: Vec<_> = labelled(0, false).chain(labelled(class, true)).collect();
        logistic::fit(&sides, features, RIDGE).into_iter().map(rounded).collect()
    };
    rules.weights = (0..usages.len()).into_par_iter().map(model).collect();
}
