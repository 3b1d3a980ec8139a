//! Testing rules on the examples that were set aside.

use rustc_hash::FxHashMap;

use super::rules::Rule;

/// The expected share of the kept rules that hold by luck. It is also the chance of keeping any
/// rule when the classes do not differ.
const FALSE_DISCOVERY_RATE: f64 = 0.02;

/// An example, as one rule sees it.
pub(crate) struct Outcome {
    /// Its player or its game.
    pub unit: u64,
    /// Whether it is of the rule's class.
    pub is_positive: bool,
    pub is_covered: bool,
}

/// A rule that the search found.
pub(super) struct Candidate {
    pub rule: Rule,
    pub p_value: f64,
}

/// By how many standard deviations being positive and being covered go together. Each player or
/// game counts as one observation, however many moves it has.
fn z_score(outcomes: &[Outcome]) -> f64 {
    let share = |test: fn(&&Outcome) -> bool| {
        outcomes.iter().filter(test).count() as f64 / outcomes.len() as f64
    };
    let positive_share = share(|outcome| outcome.is_positive);
    let covered_share = share(|outcome| outcome.is_covered);
    let mut by_unit: FxHashMap<u64, f64> = FxHashMap::default();
    for outcome in outcomes {
        *by_unit.entry(outcome.unit).or_default() += (f64::from(outcome.is_positive)
            - positive_share)
            * (f64::from(outcome.is_covered) - covered_share);
    }
    by_unit.values().sum::<f64>() / by_unit.values().map(|sum| sum * sum).sum::<f64>().sqrt()
}

/// An upper bound on the chance that a rule which means nothing has `outcomes` this good.
pub(crate) fn p_value(outcomes: &[Outcome]) -> f64 {
    let z = z_score(outcomes);
    if z > 1.0 { (-z * z / 2.0).exp() / (z * std::f64::consts::TAU.sqrt()) } else { 1.0 }
}

/// The rules that pass Benjamini and Hochberg's correction, best first. Of a class's rules that
/// cover the same numbers of moves, only the best is kept.
pub(super) fn confirmed(mut candidates: Vec<Candidate>) -> Vec<Rule> {
    candidates.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
    let tried = candidates.len();
    let passes = |&rank: &usize| {
        candidates[rank - 1].p_value * tried as f64 <= FALSE_DISCOVERY_RATE * rank as f64
    };
    candidates.truncate((1..=tried).rfind(passes).unwrap_or(0));
    let mut kept: Vec<Rule> = Vec::new();
    for Candidate { rule, .. } in candidates {
        if !kept
            .iter()
            .any(|other| other.class == rule.class && other.all.covered == rule.all.covered)
        {
            kept.push(rule);
        }
    }
    kept
}
