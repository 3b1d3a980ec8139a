//! The fitted models, as `mentions.json` stores them.

use serde::{Deserialize, Serialize};

use crate::concepts::Phase;
use crate::logistic::predict;

const VERSION: u32 = 1;
pub(super) const FEATURE_NAMES: [&str; 9] = [
    "log_prior",
    "root_of_visit_share",
    "loss",
    "best",
    "gain_after_pass",
    "capture",
    "recapture",
    "check",
    "follows_last_move",
];

pub(super) type Features = [f32; FEATURE_NAMES.len()];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Model {
    /// One for each feature, then the intercept.
    pub(super) weights: Vec<f32>,
    /// The least probability that is shown, by phase.
    pub(super) thresholds: [f32; 3],
}

impl Model {
    pub(super) fn probability(&self, features: &Features) -> f32 {
        predict(&self.weights, features)
    }

    pub(super) fn threshold(&self, phase: Phase) -> f32 {
        self.thresholds[phase as usize]
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Models {
    version: u32,
    features: Vec<String>,
    pub(super) ordinary: Model,
    pub(super) pass: Model,
}

impl Models {
    pub(super) fn new(ordinary: Model, pass: Model) -> Self {
        Self { version: VERSION, features: FEATURE_NAMES.map(String::from).into(), ordinary, pass }
    }

    /// Those that were fitted for a network.
    pub(crate) fn of(profile: &nn::Profile) -> Self {
        let models: Self = serde_json::from_str(profile.mentions).expect("written by `fit`");
        assert!(models.version == VERSION && models.features == FEATURE_NAMES);
        models
    }
}

#[test]
fn the_shipped_weights_are_for_these_features() {
    let models = Models::of(&nn::Profile::default());
    for model in [models.ordinary, models.pass] {
        assert_eq!(model.weights.len(), FEATURE_NAMES.len() + 1);
    }
}
