//! How likely an amateur is to play each move. `weights/levels.json` has the fitted numbers.

use std::collections::BTreeMap;

use nn::{Backend, Evaluation, Query};
use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};
use shogi::{Move, Position};
use strum::VariantArray;

use super::habits::{self, Habits, habits_of};
use super::oversight::Oversight;

pub(super) const OVERSIGHT_COUNT: usize = Oversight::VARIANTS.len();

/// A move's appeal is a weighted sum of the network's logit and of the move's habits.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Taste {
    pub network: f32,
    pub habits: Habits,
    /// The share of moves that are chosen with each [`Oversight`].
    pub oversights: [f32; OVERSIGHT_COUNT],
}

/// The form of `levels.json`.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    network: f32,
    habits: BTreeMap<String, f32>,
    oversights: BTreeMap<String, f32>,
}

pub(super) static AMATEURS: Lazy<Taste> = Lazy::new(|| {
    let text = include_str!("../../../weights/levels.json");
    let stored: Stored = serde_json::from_str(text).expect("our own file");
    Taste {
        network: stored.network,
        habits: habits::NAMES.map(|name| stored.habits[name]),
        oversights: std::array::from_fn(|at| {
            stored.oversights[&Oversight::VARIANTS[at].to_string()]
        }),
    }
});

/// The legal moves that anybody would think of: all but the idle non-promotions.
pub(super) fn thinkable_moves(position: &Position) -> Vec<Move> {
    let legal = position.legal_moves();
    legal.iter().copied().filter(|&mv| !position.is_idle_non_promotion(mv)).collect()
}

/// The network's answer on the board `seen`, with a logit for each of `moves`. Those that are not
/// legal there get minus infinity. `None` if none is legal.
pub(super) fn look_at(
    backend: &dyn Backend,
    seen: &Position,
    moves: &[Move],
) -> Result<Option<Evaluation>, nn::Error> {
    let legal = seen.legal_moves();
    let visible: Vec<Move> = moves.iter().copied().filter(|mv| legal.contains(mv)).collect();
    if visible.is_empty() {
        return Ok(None);
    }
    let mut evaluation = backend.evaluate(&[Query::new(seen, &visible)])?.remove(0);
    let logit_of = |mv| visible.iter().position(|it| it == mv).map(|at| evaluation.logits[at]);
    evaluation.logits = moves.iter().map(|mv| logit_of(mv).unwrap_or(f32::NEG_INFINITY)).collect();
    Ok(Some(evaluation))
}

impl Taste {
    /// The chance of each move, given the network's `logits` and the moves' `habits`.
    pub(super) fn chances(&self, logits: &[f32], habits: &[Habits]) -> Vec<f32> {
        let appeal = |(logit, habits): (&f32, &Habits)| {
            self.network * logit + habits.iter().zip(&self.habits).map(|(x, w)| x * w).sum::<f32>()
        };
        let logits = logits.iter().zip(habits).map(appeal).collect();
        Evaluation { value: 0.0, mate: None, logits }.priors(1.0)
    }

    /// Each of `moves` with its chance, likeliest first.
    pub(super) fn ranked(
        &self,
        position: &Position,
        moves: &[Move],
        logits: &[f32],
    ) -> Vec<(Move, f32)> {
        let habits: Vec<Habits> = moves.iter().map(|&mv| habits_of(position, mv)).collect();
        let mut ranked: Vec<_> = moves.iter().copied().zip(self.chances(logits, &habits)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// The text of `levels.json`.
    pub(super) fn to_json(&self) -> String {
        let rounded = |number: f32| (number * 1000.0).round() / 1000.0;
        let habits = habits::NAMES.iter().map(|name| name.to_string());
        let oversights = Oversight::VARIANTS.iter().map(Oversight::to_string);
        let stored = Stored {
            version: 1,
            network: rounded(self.network),
            habits: habits.zip(self.habits.map(rounded)).collect(),
            oversights: oversights.zip(self.oversights.map(rounded)).collect(),
        };
        serde_json::to_string_pretty(&stored).expect("plain data")
    }
}
