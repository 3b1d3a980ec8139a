//! What the rest of the program needs to know of a model, whatever its kind.

use once_cell::sync::Lazy;
use serde::Deserialize;

use crate::SearchConstants;
use crate::calibration::Calibration;
use crate::kind::{Kind, KnownModel};
use crate::kinds::kansosen;

/// A model's name, and what has been tuned or fitted for it. A file that we do not know has its
/// kind's constants, no calibration, and the embedded network's gate and mentions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Profile {
    /// The name shown to people. It never holds a folder, since pages that show it are shared.
    pub name: String,
    /// The search's constants.
    pub search: SearchConstants,
    /// The predicted chance of a mate from which df-pn looks at a leaf.
    pub mate_threshold: f32,
    /// The `mentions.json` that predicts which moves a commentator would name.
    pub mentions: &'static str,
    pub(crate) calibration: Calibration,
}

/// The part of a `gate.json` that belongs to the model.
#[derive(Deserialize)]
struct Gate {
    threshold: f32,
}

impl Profile {
    pub(crate) fn of_known(known: &KnownModel) -> Self {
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

/// The embedded network's profile.
impl Default for Profile {
    fn default() -> Self {
        static EMBEDDED: Lazy<Profile> = Lazy::new(|| Profile::of_known(&kansosen::EMBEDDED));
        EMBEDDED.clone()
    }
}
