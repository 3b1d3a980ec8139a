//! What a claim rests on. Every sentence, score and map that we show says which.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Language;

/// What a claim rests on.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "basis")]
pub enum Basis {
    /// The mate solver, or the rules.
    Proved,
    /// A search.
    Searched,
    /// One evaluation by the network.
    Network,
}

impl Basis {
    /// Its name for readers.
    pub fn name(self, language: Language) -> &'static str {
        match self {
            Self::Proved => language.pick("proved", "証明"),
            Self::Searched => language.pick("searched", "探索"),
            Self::Network => language.pick("network", "直感"),
        }
    }
}
