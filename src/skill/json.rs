//! The documents that `kansosen skill` prints with `--json`.

use extensions::skill::json::{Estimate, Study};
use schemars::JsonSchema;
use serde::Serialize;

/// The rules that were learned, and the page that shows them.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "skill_learn")]
pub struct Learned {
    #[serde(flatten)]
    pub study: Study,
    pub page: String,
    pub errors: Vec<String>,
}

/// Which class each side of each game resembles.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "skill_estimate")]
pub struct Estimates {
    pub games: Vec<EstimatedGame>,
    pub errors: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct EstimatedGame {
    #[serde(flatten)]
    pub estimate: Estimate,
    pub name: String,
}
