//! The JSON that `analysis` and `explain` print.

use extensions::commentary::json::ExplanationJson;
use extensions::json::is_false;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

/// An explanation, or the error that prevented it.
#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "answer")]
pub struct Answer<'a> {
    /// From `analysis`: the query's, exactly as it came.
    pub id: Option<&'a RawValue>,
    pub error: Option<String>,
    #[serde(flatten)]
    pub explanation: Option<ExplanationJson>,
    /// The query was cancelled, and this is what had been found.
    #[serde(skip_serializing_if = "is_false")]
    pub cancelled: bool,
    /// From `explain`: the position.
    pub sfen: Option<String>,
}
