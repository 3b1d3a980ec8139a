//! The JSON that `info string` lines carry.

use engine::MateStats;
use extensions::commentary::json::{SaliencyJson, ThreatJson, TreeJson};
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;

/// One line's object. Its `type` is the variant's name.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum InfoData {
    Saliency(Box<SaliencyJson>),
    Threat(ThreatInfo),
    Tree(TreeJson),
    MateStats(MateStats),
}

/// A threat, or a `kind` of `null` if there is none.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "threat")]
pub(crate) enum ThreatInfo {
    Found(ThreatJson),
    None { kind: () },
}

/// Adds a definition for each type of line.
#[doc(hidden)]
pub fn define_schemas(generator: &mut SchemaGenerator) {
    generator.subschema_for::<SaliencyJson>();
    generator.subschema_for::<ThreatInfo>();
    generator.subschema_for::<TreeJson>();
    generator.subschema_for::<MateStats>();
}
