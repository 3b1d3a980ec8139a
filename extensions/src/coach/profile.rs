//! Which kinds of mistake are a player's own habits, rather than chance or what everyone does.

use super::habits::HABITS;
use super::peers::{Band, Tally};
use super::pupil::{PlayedGame, Pupil};

/// With fewer games, nothing is called a habit.
pub(super) const MIN_GAMES: usize = 5;
/// One wild game proves nothing, so a habit must show in so many.
const MIN_GAMES_WITH_HABIT: usize = 3;
/// The standard deviations by which a habit stands out. With a dozen kinds to choose from, about one
/// player in twenty would get one by chance.
const MIN_Z: f32 = 2.5;
/// A habit is made at least so many times as often as the peers make it.
pub(super) const MIN_RATIO: f32 = 1.25;
/// Mistakes come in runs, so their counts vary more than independent ones would.
const DISPERSION: f32 = 1.3;
/// The player's general level starts from so many mistakes at the peers' rate.
const PRIOR_MISTAKES: f32 = 10.0;

/// One kind of mistake in one player's games.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Finding {
    /// An index into [`HABITS`].
    pub habit: usize,
    pub own: Tally,
    pub peers: Tally,
    /// The win rate that it has cost in all.
    pub cost: f32,
    /// The games in which it was made.
    pub games: usize,
    /// It would hold on games that we have not seen.
    pub is_habit: bool,
    /// The same for its rareness.
    pub is_strength: bool,
}

pub(super) struct Profile {
    pub band: Band,
    /// The band comes from the records, and not from the play.
    pub is_band_stated: bool,
    /// The habits, and then the other kinds, each the costliest first.
    pub findings: Vec<Finding>,
}

impl Finding {
    fn count_in(&mut self, game: &PlayedGame) {
        let made =
            Vec::from_iter(game.turns.iter().filter(|turn| turn.signs.made == Some(self.habit)));
        self.own.chances +=
            game.turns.iter().filter(|turn| turn.signs.chances[self.habit]).count() as u32;
        self.own.count += made.len() as u32;
        self.cost += made.iter().map(|turn| turn.loss).sum::<f32>();
        self.games += usize::from(!made.is_empty());
    }

    /// How often the peers would have made it at the same chances.
    pub(super) fn expected(&self) -> f32 {
        self.peers.rate() * self.own.chances as f32
    }

    /// By how many standard deviations the count is above `expected`. The square roots of counts
    /// are nearly normal even when they are small; the peers' own count is uncertain too.
    fn z_score(&self, expected: f32) -> f32 {
        let root = |count: f32| 2.0 * (count + 0.375).sqrt();
        let variance = DISPERSION * (1.0 + expected / self.peers.count.max(1) as f32);
        (root(self.own.count as f32) - root(expected)) / variance.sqrt()
    }
}

/// Marks the habits and the strengths. A player who errs more than the peers in every way has no
/// habit for that, so each kind must also stand out from the player's other kinds.
fn judge(findings: &mut [Finding]) {
    let all_made: f32 = findings.iter().map(|it| it.own.count as f32).sum();
    let all_expected: f32 = findings.iter().map(Finding::expected).sum();
    for finding in findings {
        let (made, expected) = (finding.own.count as f32, finding.expected());
        let level = (all_made - made + PRIOR_MISTAKES) / (all_expected - expected + PRIOR_MISTAKES);
        let (most, least) = (expected * level.max(1.0), expected * level.min(1.0));
        finding.is_habit = finding.games >= MIN_GAMES_WITH_HABIT
            && made >= MIN_RATIO * most
            && finding.z_score(most) >= MIN_Z;
        finding.is_strength = made * MIN_RATIO <= least && finding.z_score(least) <= -MIN_Z;
    }
}

impl Profile {
    pub(super) fn of(pupil: &Pupil) -> Self {
        let mut findings =
            Vec::from_iter((0..HABITS.len()).map(|habit| Finding { habit, ..Finding::default() }));
        for game in &pupil.games {
            findings.iter_mut().for_each(|finding| finding.count_in(game));
        }
        let stated = pupil.stated_band();
        let band = stated
            .unwrap_or_else(|| Band::nearest(&Vec::from_iter(findings.iter().map(|it| it.own))));
        findings.iter_mut().zip(band.tallies()).for_each(|(finding, peers)| finding.peers = peers);
        if pupil.games.len() >= MIN_GAMES {
            judge(&mut findings);
        }
        findings.sort_by(|a, b| b.is_habit.cmp(&a.is_habit).then(b.cost.total_cmp(&a.cost)));
        Self { band, is_band_stated: stated.is_some(), findings }
    }

    /// The three kinds that the player is told of.
    pub(super) fn worst(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.own.count > 0).take(3)
    }

    /// Up to two kinds that the player makes clearly less often than the peers would have.
    pub(super) fn best(&self) -> Vec<&Finding> {
        let is_told = |finding: &Finding| self.worst().any(|worst| worst.habit == finding.habit);
        let z_score = |finding: &Finding| finding.z_score(finding.expected());
        let mut rare =
            Vec::from_iter(self.findings.iter().filter(|it| z_score(it) <= -1.0 && !is_told(it)));
        rare.sort_by(|a, b| z_score(a).total_cmp(&z_score(b)));
        rare.truncate(2);
        rare
    }
}

#[test]
fn a_planted_habit_is_found_and_neither_chance_nor_general_weakness_makes_one() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut share_with_habit = |level: f32, planted: f32| {
        let mut has_habit = || {
            let finding = |habit| {
                let rate = 0.03 * level * if habit == 4 { planted } else { 1.0 };
                let own = Tally {
                    count: (0..200).filter(|_| rng.f32() < rate).count() as u32,
                    chances: 200,
                };
                Finding {
                    habit,
                    own,
                    peers: Tally { count: 300, chances: 10_000 },
                    games: 5,
                    ..Finding::default()
                }
            };
            let mut findings = Vec::from_iter((0..HABITS.len()).map(finding));
            judge(&mut findings);
            if planted > 1.0 { findings[4].is_habit } else { findings.iter().any(|it| it.is_habit) }
        };
        (0..200).filter(|_| has_habit()).count() as f32 / 200.0
    };
    assert!(share_with_habit(1.0, 1.0) < 0.05 && share_with_habit(2.5, 1.0) < 0.1);
    assert!(share_with_habit(1.0, 4.0) > 0.9);
}
