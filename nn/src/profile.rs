//! What the rest of the program needs to know of a model, whatever its kind.

use serde::Deserialize;

use crate::calibration::Calibration;
use crate::kinds::{Kind, Known, kansosen};

/// The constants of PUCT at one level of the tree. Values run from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Exploration {
    /// The weight of the prior is `init + ln((visits + base + 1) / base)`.
    pub init: f32,
    /// See `init`.
    pub base: f32,
    /// An unvisited move is worth its parent, less this times the root of the priors visited.
    pub first_play_reduction: f32,
}

/// How a model is best searched.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SearchConstants {
    /// PUCT at the root.
    pub root: Exploration,
    /// PUCT below it.
    pub inner: Exploration,
    /// Divides the policy's logits.
    pub temperature: f32,
    /// How fast a move's visits stop counting towards its position's value as the move falls behind
    /// the best one. At 0, that value is the mean of all visits.
    pub discount: f32,
    /// Multiplies the budgets of df-pn, which costs less beside a slower network.
    pub mate_effort: u64,
}

/// A model's name, and what has been tuned or fitted for it. A file that we do not know has its
/// kind's constants, no calibration, and the embedded network's gate and mentions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Profile {
    /// For people. It never holds a folder, since pages that show it are shared.
    pub name: String,
    /// The search's constants.
    pub search: SearchConstants,
    /// The predicted chance of a mate from which df-pn looks at a leaf.
    pub mate_threshold: f32,
    /// The `mentions.json` that predicts which moves a commentator would name.
    pub mentions: &'static str,
    pub(crate) calibration: Calibration,
}

#[derive(Deserialize)]
struct Gate {
    threshold: f32,
}

impl Profile {
    pub(crate) fn of_known(known: &Known) -> Self {
        let gate: Gate = serde_json::from_str(known.gate).expect("the shipped files are tested");
        Self {
            name: known.name.into(),
            search: known.search,
            mate_threshold: gate.threshold,
            mentions: known.mentions,
            calibration: Calibration::from_json(known.calibration),
        }
    }

    pub(crate) fn of_unknown(kind: &Kind, name: String) -> Self {
        Self { name, search: kind.search, calibration: Calibration::NONE, ..Self::default() }
    }
}

/// The embedded network's.
impl Default for Profile {
    fn default() -> Self {
        Self::of_known(&kansosen::EMBEDDED)
    }
}
