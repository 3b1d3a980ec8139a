//! Learning when a player errs. A rule is one or two situations. As in `skill`, rules are found one
//! after another on some of the games, and kept only if they hold on the others.

use std::collections::BTreeMap;

use super::peers::Tally;
use super::pupil::{PlayedGame, Turn};
use super::situations::Situation;
use crate::skill::{Outcome, p_value};

pub(super) const MIN_GAMES: usize = 20;
const MAX_CANDIDATES: usize = 5;
const MIN_MISTAKES: u32 = 8;
/// Under a rule, mistakes are at least so many times as frequent as in all the moves compared.
const MIN_LIFT: f32 = 1.4;
/// A second situation must add this much to the standard deviations by which a rule stands out.
const PRICE_OF_SITUATION: f32 = 0.7;
/// The chance of keeping any rule for a player whose mistakes come at random.
const FALSE_ALARM_RATE: f64 = 0.05;

#[derive(Debug)]
pub(super) struct Rule {
    pub situations: Vec<Situation>,
    /// The mistakes among the moves that it covers, in all the games.
    pub inside: Tally,
    /// The same among the other moves that were compared.
    pub outside: Tally,
}

fn covers(situations: &[Situation], turn: &Turn) -> bool {
    situations.iter().all(|situation| turn.situations.contains(situation))
}

fn tally<'a>(turns: impl Iterator<Item = &'a Turn>) -> Tally {
    turns.fold(Tally::default(), |sum, turn| Tally {
        count: sum.count + u32::from(turn.is_mistake),
        chances: sum.chances + 1,
    })
}

/// The moves of a game that are compared. Everybody errs less in the opening, which would
/// otherwise make a rule of whatever comes later.
fn compared(game: &PlayedGame) -> impl Iterator<Item = &Turn> {
    let opening = Situation::Phase(crate::concepts::Phase::Opening);
    game.turns.iter().filter(move |turn| !turn.situations.contains(&opening))
}

/// The situations under which mistakes stand out most among `turns`.
fn best_candidate(turns: &[&Turn]) -> Option<Vec<Situation>> {
    let mut tallies: BTreeMap<Vec<Situation>, Tally> = BTreeMap::new();
    for turn in turns {
        for (index, &first) in turn.situations.iter().enumerate() {
            let pairs = turn.situations[index + 1..].iter().map(|&second| vec![first, second]);
            for situations in pairs.chain([vec![first]]) {
                let tally = tallies.entry(situations).or_default();
                tally.count += u32::from(turn.is_mistake);
                tally.chances += 1;
            }
        }
    }
    let usual = tally(turns.iter().copied()).rate();
    let score = |(situations, tally): &(Vec<Situation>, Tally)| {
        let expected = usual * tally.chances as f32;
        (tally.count as f32 - expected) / expected.sqrt()
            - PRICE_OF_SITUATION * situations.len() as f32
    };
    let frequent = tallies
        .into_iter()
        .filter(|(_, it)| it.count >= MIN_MISTAKES && it.rate() >= MIN_LIFT * usual);
    frequent.max_by(|a, b| score(a).total_cmp(&score(b))).map(|(situations, _)| situations)
}

/// The rules that hold on the games that they were not found on.
pub(super) fn learn(games: &[PlayedGame]) -> Vec<Rule> {
    if games.len() < MIN_GAMES {
        return Vec::new();
    }
    let mut uncovered: Vec<&Turn> = games.iter().step_by(2).flat_map(compared).collect();
    let mut candidates = Vec::new();
    while candidates.len() < MAX_CANDIDATES
        && let Some(situations) = best_candidate(&uncovered)
    {
        uncovered.retain(|turn| !covers(&situations, turn));
        candidates.push(situations);
    }
    // A candidate that only overlaps a true rule must not pass on that rule's mistakes.
    let mut proved: Vec<&Vec<Situation>> = Vec::new();
    for situations in &candidates {
        let mut outcomes = Vec::new();
        for (unit, game) in (0..).zip(games).skip(1).step_by(2) {
            let left = compared(game).filter(|turn| !proved.iter().any(|it| covers(it, turn)));
            outcomes.extend(left.map(|turn| Outcome {
                unit,
                is_positive: turn.is_mistake,
                is_covered: covers(situations, turn),
            }));
        }
        if p_value(&outcomes) <= FALSE_ALARM_RATE / candidates.len() as f64 {
            proved.push(situations);
        }
    }
    let rule = |situations: &Vec<Situation>| {
        let among = |is_covered| {
            tally(
                games
                    .iter()
                    .flat_map(compared)
                    .filter(|turn| covers(situations, turn) == is_covered),
            )
        };
        Rule { situations: situations.clone(), inside: among(true), outside: among(false) }
    };
    proved.into_iter().map(rule).collect()
}

#[test]
fn a_planted_rule_is_found_and_random_mistakes_give_none() {
    use Situation::{Ahead, BestIsDrop, InCheck, ShortOfTime, Threatened};
    let record = std::sync::Arc::new(shogi::record::Record::of_game(&shogi::Position::start()));
    let mut rng = fastrand::Rng::with_seed(4);
    let mut learned = |planted_rate: f32| {
        let mut turn = |index| {
            let situations = Vec::from_iter(
                [Ahead, ShortOfTime, InCheck, Threatened, BestIsDrop]
                    .into_iter()
                    .filter(|_| rng.u8(..3) == 0),
            );
            let rate =
                if situations.starts_with(&[Ahead, ShortOfTime]) { planted_rate } else { 0.1 };
            Turn {
                index,
                key: 0,
                loss: 0.0,
                is_mistake: rng.f32() < rate,
                signs: Default::default(),
                situations,
            }
        };
        let game = |_| {
            let turns = (0..30).map(&mut turn).collect();
            PlayedGame {
                record: record.clone(),
                color: shogi::Color::Black,
                formation: Default::default(),
                turns,
            }
        };
        Vec::from_iter(
            learn(&Vec::from_iter((0..60).map(game))).into_iter().map(|rule| rule.situations),
        )
    };
    assert_eq!(learned(0.5), [[Ahead, ShortOfTime]]);
    assert!((0..20).filter(|_| !learned(0.1).is_empty()).count() <= 2);
}
