//! The JSON that `kansosen review` prints.

use extensions::review::ReviewJson;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// The games that were finished, and what went wrong with the others.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "review")]
pub struct BatchJson {
    // Kept as text, which takes far less memory.
    #[schemars(with = "Vec<GameJson>")]
    pub games: Vec<Box<RawValue>>,
    #[serde(flatten)]
    pub player: Option<PlayerPageJson>,
    pub errors: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct PlayerPageJson {
    /// The path of the page of `--player`.
    pub player: String,
    /// The pages of other people's games.
    pub not_counted: Vec<String>,
}

/// A reviewed game, with the paths of its files.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "reviewed_game")]
pub struct GameJson<'a> {
    #[serde(flatten)]
    #[schemars(with = "ReviewJson")]
    pub review: &'a Value,
    pub source: String,
    pub page: String,
    pub kif: String,
    /// The lines that the record's reader passed over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}
