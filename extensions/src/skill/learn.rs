//! One study: a search for each class and kind of piece, then the test on what was set aside.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::clause::{Test, Variable};
use super::cohorts::{Cohorts, Notice};
use super::rules::{Counts, Rule, Rules};
use super::sample::{self, Example};
use super::search::Run;
use crate::Error;
use crate::parallel::share_out;

/// The expected share of the kept rules that hold by luck; so also the chance of keeping any
/// when the classes do not differ.
const FALSE_DISCOVERIES: f64 = 0.02;
/// A run searches on at most so many examples. More would find the same, only later.
const MOST_IN_A_RUN: usize = 10_000;
/// Fewer would be too few to find anything in.
const LEAST_IN_A_RUN: usize = 60;
/// The fourteen kinds, and then any piece of the mover's.
pub(super) const RUNS: [u8; 15] = [16, 0, 3, 6, 5, 4, 2, 7, 1, 8, 12, 13, 9, 10, 11];

/// An opening habit shows once a game, and would be lost in a run's sample. So each kind is also
/// searched on the moves up to these numbers alone.
const OPENINGS: [u16; 2] = [20, 40];

/// The rules, with what they were learned from.
pub struct Study<'a> {
    pub(super) rules: Rules,
    pub(super) examples: Vec<Example<'a>>,
    pub(super) notices: Vec<Notice>,
    /// The rules that were put to the test.
    pub(super) tried: usize,
    /// For each class: whether players were set aside, or else games.
    pub(super) by_player: Vec<bool>,
}

/// How many standard deviations the rule's class and its coverage go together. Each player or
/// game counts as one observation, however many moves it has.
fn evidence(examples: &[(&Example, bool)], class: usize) -> f64 {
    let mean = |of: &dyn Fn(&(&Example, bool)) -> bool| {
        examples.iter().filter(|it| of(it)).count() as f64 / examples.len() as f64
    };
    let (share, rate) = (mean(&|it| it.0.class == class), mean(&|it| it.1));
    let mut units: FxHashMap<u64, f64> = FxHashMap::default();
    for (example, covered) in examples {
        *units.entry(example.unit).or_default() +=
            (f64::from(example.class == class) - share) * (f64::from(*covered) - rate);
    }
    units.values().sum::<f64>() / units.values().map(|sum| sum * sum).sum::<f64>().sqrt()
}

/// An upper bound on the normal distribution's tail.
fn tail(deviations: f64) -> f64 {
    if deviations > 1.0 {
        (-deviations * deviations / 2.0).exp() / (deviations * std::f64::consts::TAU.sqrt())
    } else {
        1.0
    }
}

fn counts<'a>(examples: impl Iterator<Item = &'a (&'a Example<'a>, bool)>, class: usize) -> Counts {
    let mut counts = Counts::default();
    for (example, covered) in examples {
        let side = usize::from(example.class != class);
        counts.moves[side] += 1;
        counts.covered[side] += u32::from(*covered);
    }
    counts
}

/// Every class's clauses for one kind of piece, each with its chance of holding by luck.
fn run(
    examples: &[Example],
    (kind, until): (u8, Option<u16>),
    classes: usize,
    step: &dyn Fn(),
) -> Vec<(Rule, f64)> {
    let head = Variable::of(Test::Kind(kind));
    let own: Vec<&Example> =
        examples.iter().filter(|example| head.covers(&example.facts)).collect();
    let head = until.map_or(head.clone(), |number| head.with(&Variable::of(Test::Until(number))));
    let mut known: Vec<_> = own
        .iter()
        .filter(|it| !it.is_set_aside && head.covers(&it.facts))
        .map(|it| (&it.facts, it.class))
        .collect();
    Rng::with_seed(0).shuffle(&mut known);
    known.truncate(MOST_IN_A_RUN);
    let is_enough = known.len() >= LEAST_IN_A_RUN;
    let (mut search, mut found) = (Run::new(known), Vec::new());
    for class in 0..classes {
        for body in if is_enough { search.induce(class) } else { Vec::new() } {
            let clause = head.with(&body);
            let judged: Vec<(&Example, bool)> =
                own.iter().map(|&it| (it, clause.covers(&it.facts))).collect();
            let unseen: Vec<_> = judged.iter().copied().filter(|(it, _)| it.is_set_aside).collect();
            let (all, set_aside) = (counts(judged.iter(), class), counts(unseen.iter(), class));
            found.push((
                Rule { class, run: kind, clause, all, set_aside, usual: Vec::new() },
                tail(evidence(&unseen, class)),
            ));
        }
        step();
    }
    found
}

/// Learns rules from at most about `most_moves`, on `threads`. `progress` is told the share done.
///
/// # Errors
/// There are not two classes with enough games.
pub fn learn<'a>(
    mut cohorts: Cohorts<'a>,
    most_moves: usize,
    threads: usize,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Study<'a>, Error> {
    let notices = cohorts.vet()?;
    let examples = sample::draw(&cohorts, most_moves, threads)?;
    // What sets the good moves apart is only the absence of the bad ones' patterns.
    let (classes, done) =
        (if cohorts.by_mistakes { 1 } else { cohorts.classes.len() }, AtomicUsize::new(0));
    let runs: Vec<_> = RUNS
        .into_iter()
        .flat_map(|kind| {
            [None].into_iter().chain(OPENINGS.map(Some)).map(move |until| (kind, until))
        })
        .collect();
    let step =
        || progress((done.fetch_add(1, Relaxed) + 1) as f32 / (classes * runs.len() + 1) as f32);
    let found = share_out(&mut vec![(); threads], &runs, |(), &which| {
        Ok(run(&examples, which, classes, &step))
    })?;
    let mut found: Vec<(Rule, f64)> = found.into_iter().flatten().collect();
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (tried, mut rules) = (found.len(), Vec::<Rule>::new());
    // Benjamini and Hochberg's correction.
    let passes =
        |&count: &usize| found[count - 1].1 * tried as f64 <= FALSE_DISCOVERIES * count as f64;
    found.truncate((1..=tried).rfind(passes).unwrap_or(0));
    for (rule, _) in found {
        if !rules
            .iter()
            .any(|kept| (kept.class, kept.all.covered) == (rule.class, rule.all.covered))
        {
            rules.push(rule);
        }
    }
    let mut rules =
        Rules::new(cohorts.classes.iter().map(|class| class.name.clone()).collect(), rules);
    if !cohorts.by_mistakes {
        rules.fit(&cohorts, &examples, threads)?;
    }
    Ok(Study {
        rules,
        examples,
        notices,
        tried,
        by_player: cohorts.classes.iter().map(sample::has_players).collect(),
    })
}
