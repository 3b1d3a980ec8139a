//! What `kansosen coach --json` prints of one player.

use schemars::JsonSchema;
use serde::Serialize;

use super::habits::HABITS;
use super::peers::Band;
use super::profile::Finding;
use super::pupil::wins_and_losses;
use super::report::Report;
use super::rules::Rule;
use crate::Language;
use crate::json::{Chance, Number};

/// One player's habits and rules.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct PlayerJson {
    name: String,
    /// The ways in which the records write it.
    spellings: Vec<String>,
    games: usize,
    wins: usize,
    losses: usize,
    /// The players that this one is compared with.
    peers: Band,
    /// Whether that follows from a rank or a rating in the records, rather than from the play.
    rank_is_stated: bool,
    /// Every kind: the habits and then the others, each the costliest first.
    mistakes: Vec<FindingJson>,
    rules: Vec<RuleJson>,
    drills: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct FindingJson {
    kind: &'static str,
    text: &'static str,
    count: u32,
    chances: u32,
    /// The win rate that it costs in a game.
    cost: Number,
    peers_rate: Chance,
    is_habit: bool,
    is_strength: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct RuleJson {
    when: Vec<String>,
    mistakes: u32,
    moves: u32,
    rate_otherwise: Chance,
}

impl PlayerJson {
    /// Its texts are in `language`.
    pub fn new(report: &Report, language: Language) -> Self {
        let Report { pupil, profile, rules, drills } = report;
        let finding = |finding: &Finding| {
            let habit = &HABITS[finding.habit];
            FindingJson {
                kind: habit.code,
                text: language.pick(habit.name.0, habit.name.1),
                count: finding.own.count,
                chances: finding.own.chances,
                cost: Number(finding.cost / pupil.games.len() as f32),
                peers_rate: Chance(finding.peers.rate()),
                is_habit: finding.is_habit,
                is_strength: finding.is_strength,
            }
        };
        let rule = |rule: &Rule| RuleJson {
            when: rule.situations.iter().map(|situation| situation.words(language)).collect(),
            mistakes: rule.inside.count,
            moves: rule.inside.chances,
            rate_otherwise: Chance(rule.outside.rate()),
        };
        let [wins, losses] = wins_and_losses(&pupil.games);
        Self {
            name: pupil.name.clone(),
            spellings: pupil.spellings.keys().cloned().collect(),
            games: pupil.games.len(),
            wins,
            losses,
            peers: profile.band,
            rank_is_stated: profile.is_band_stated,
            mistakes: profile.findings.iter().map(finding).collect(),
            rules: rules.iter().map(rule).collect(),
            drills: drills.len(),
        }
    }
}
