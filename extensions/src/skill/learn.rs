//! One study: a search for each class and kind of piece, then the test on what was set aside.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use rayon::prelude::*;

use super::classifier;
use super::clause::{Test, Variable};
use super::cohorts::{Cohorts, Contrast};
use super::notice::Notice;
use super::rules::{Counts, Rule, Rules};
use super::sample::{self, Example, Units};
use super::search::Search;
use super::significance::{self, Candidate, Outcome};
use super::vet::vet;
use super::vocabulary::ANY_PIECE;
use crate::Error;

/// A run searches on at most this many examples. More would find the same rules, only later.
const MAX_RUN_EXAMPLES: usize = 10_000;
/// A run with fewer examples is skipped.
const MIN_RUN_EXAMPLES: usize = 60;
/// The kinds of piece moved that get runs: any piece, and then each kind, roughly the commonest first.
pub(super) const RUN_KINDS: [u8; 15] = [ANY_PIECE, 0, 3, 6, 5, 4, 2, 7, 1, 8, 12, 13, 9, 10, 11];
/// Each kind gets a run on whole games, and two on the moves up to these numbers. An opening habit
/// shows only once a game, and would be lost in a sample of whole games.
const RUN_LAST_MOVES: [Option<u16>; 3] = [None, Some(20), Some(40)];

/// The rules, with what they were learned from.
pub struct Study<'a> {
    pub(super) rules: Rules,
    pub(super) examples: Vec<Example<'a>>,
    pub(super) notices: Vec<Notice>,
    /// How many rules were put to the test.
    pub(super) tried: usize,
    /// What was set aside in each class.
    pub(super) units: Vec<Units>,
}

fn counts(outcomes: &[Outcome]) -> Counts {
    let mut counts = Counts::default();
    for outcome in outcomes {
        counts.moves.add(outcome.is_positive);
        if outcome.is_covered {
            counts.covered.add(outcome.is_positive);
        }
    }
    counts
}

/// One search, on the moves of one kind of piece.
struct Run {
    kind: u8,
    last_move: Option<u16>,
}

impl Run {
    /// The candidate rules for each of the first `classes`. `class_done` is called after each class.
    fn search(
        &self,
        examples: &[Example],
        classes: usize,
        class_done: &dyn Fn(),
    ) -> Vec<Candidate> {
        let mut scope = Variable::of(Test::Kind(self.kind));
        let of_kind: Vec<&Example> =
            examples.iter().filter(|example| scope.covers(&example.facts)).collect();
        if let Some(number) = self.last_move {
            scope = scope.with(&Variable::of(Test::Until(number)));
        }
        let mut training = of_kind.clone();
        training.retain(|example| !example.is_set_aside && scope.covers(&example.facts));
        Rng::with_seed(0).shuffle(&mut training);
        training.truncate(MAX_RUN_EXAMPLES);
        let has_enough = training.len() >= MIN_RUN_EXAMPLES;
        let mut search = Search::new(training);
        let mut found = Vec::new();
        for class in 0..classes {
            if has_enough {
                for body in search.induce(class) {
                    found.push(self.candidate(class, scope.with(&body), &of_kind));
                }
            }
            class_done();
        }
        found
    }

    /// Counts and tests `clause` on `examples`, which are all the moves of the run's kind of piece.
    fn candidate(&self, class: usize, clause: Variable, examples: &[&Example]) -> Candidate {
        let outcome = |example: &&Example| Outcome {
            unit: example.unit,
            is_positive: example.class == class,
            is_covered: clause.covers(&example.facts),
        };
        let mut outcomes: Vec<Outcome> = examples.iter().map(outcome).collect();
        let all = counts(&outcomes);
        let mut examples = examples.iter();
        outcomes.retain(|_| examples.next().is_some_and(|example| example.is_set_aside));
        let set_aside = counts(&outcomes);
        Candidate {
            rule: Rule { class, kind: self.kind, clause, all, set_aside, usual_rates: Vec::new() },
            p_value: significance::p_value(&outcomes),
        }
    }
}

/// The candidate rules of all runs, in an order that does not depend on the threads.
fn search_all(
    examples: &[Example],
    classes: usize,
    progress: &(dyn Fn(f32) + Sync),
) -> Vec<Candidate> {
    let runs: Vec<Run> = RUN_KINDS
        .into_iter()
        .flat_map(|kind| RUN_LAST_MOVES.map(|last_move| Run { kind, last_move }))
        .collect();
    // The last step is the work that follows the search.
    let steps = classes * runs.len() + 1;
    let done = AtomicUsize::new(0);
    let class_done = || progress((done.fetch_add(1, Relaxed) + 1) as f32 / steps as f32);
    // Runs differ greatly in length, so each is a task of its own.
    runs.par_iter()
        .with_max_len(1)
        .flat_map_iter(|run| run.search(examples, classes, &class_done))
        .collect()
}

/// Learns rules from about `max_moves` at most, on `threads`. `progress` is told the share done.
///
/// # Errors
/// There are not two classes with enough games, or the threads cannot be started.
pub fn learn<'a>(
    mut cohorts: Cohorts<'a>,
    max_moves: usize,
    threads: usize,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Study<'a>, Error> {
    let notices = vet(&mut cohorts)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| Error::Input(format!("cannot start {threads} threads: {error}")))?;
    Ok(pool.install(|| {
        let examples = sample::draw(&cohorts, max_moves);
        let candidates = search_all(&examples, cohorts.described_classes(), progress);
        let tried = candidates.len();
        let names = cohorts.classes.iter().map(|class| class.name.clone()).collect();
        let mut rules = Rules::new(names, significance::confirmed(candidates));
        if cohorts.contrast != Contrast::Mistakes {
            classifier::fit(&mut rules, &cohorts, &examples);
        }
        let units = cohorts.classes.iter().map(Units::of).collect();
        Study { rules, examples, notices, tried, units }
    }))
}
