//! The document that `tsume check` and `tsume score` print for several problems.

use extensions::tsume::json::{Check, Composer, Score};
use schemars::JsonSchema;
use serde::Serialize;

/// The results for several problems.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "tsume_batch")]
pub struct Batch {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<Composer>")]
    pub composers: Option<Vec<Composer>>,
    pub problems: Vec<Problem>,
    pub errors: Vec<String>,
    pub unfinished: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Problem {
    Checked(Check),
    Scored(Score),
}
