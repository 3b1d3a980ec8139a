//! The parts of what `kansosen skill` prints with `--json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::sample::Units;
use crate::json::{Chance, Number};

/// The rules that were learned, and the classes that they were learned from.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Study {
    pub(super) classes: Vec<Class>,
    pub(super) tried: usize,
    pub(super) rules: Vec<Rule>,
    pub(super) notices: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Class {
    pub name: String,
    pub moves: usize,
    pub set_aside: Units,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Rule {
    pub class: String,
    pub clause: String,
    pub sentence: String,
    pub run: String,
    pub coverage: Coverage,
    pub set_aside: Coverage,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "coverage")]
pub(super) struct Coverage {
    pub positives: u32,
    pub negatives: u32,
    /// All the positives, and all the negatives.
    pub of: [u32; 2],
    pub lift: Number,
}

/// Which class each side of a game resembles.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Estimate {
    pub(super) black: EstimatedSide,
    pub(super) white: EstimatedSide,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "estimated_side")]
pub(super) struct EstimatedSide {
    #[serde(serialize_with = "as_object")]
    #[schemars(with = "BTreeMap<String, Chance>")]
    pub classes: Vec<(String, Chance)>,
    pub moves: usize,
    pub rules: Vec<FollowedRule>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct FollowedRule {
    pub class: String,
    pub clause: String,
    pub sentence: String,
    pub times: u32,
    pub weight: Number,
}

/// Writes an object whose fields keep the order of the classes.
fn as_object<S: Serializer>(
    chances: &[(String, Chance)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(chances.iter().map(|(class, chance)| (class, chance)))
}
