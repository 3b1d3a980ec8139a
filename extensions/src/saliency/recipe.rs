//! Which map is wanted.

use nn::Output;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shogi::{Move, Position, PositionError};

/// How a map is made.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Default,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schemars(inline)]
#[non_exhaustive]
pub enum Method {
    /// The derivative by each input.
    Gradient,
    /// Its mean over noisy inputs.
    SmoothGrad,
    /// Integrated gradients: each piece's share of the change as all pieces fade together.
    Integrated,
    /// The change when a piece is taken away.
    #[default]
    Occlusion,
    /// How much one move, and it alone, depends on a piece.
    Sarfa,
}

/// How the derivatives by a place's planes become one number.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Default,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schemars(inline)]
#[non_exhaustive]
pub enum Merge {
    /// Their sum, which has a sign.
    Sum,
    /// The sum of their sizes.
    #[default]
    Abs,
    /// The largest size.
    Max,
}

/// What is explained.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Target {
    /// The side to move's chance of winning. For SARFA, the network's likeliest move.
    #[default]
    Value,
    /// The mate head.
    Mate,
    /// A legal move's prior.
    Move(Move),
}

impl Target {
    /// Reads `value`, `mate`, or a move in `position`.
    ///
    /// # Errors
    /// It is none of them.
    pub fn parse(position: &Position, name: &str) -> Result<Self, PositionError> {
        Ok(match name {
            "value" => Self::Value,
            "mate" => Self::Mate,
            mv => Self::Move(position.parse_written_move(mv)?),
        })
    }

    /// The network's output for it, if a move that is the target comes first in the query.
    pub(super) fn output(self) -> Output {
        match self {
            Self::Value => Output::Value,
            Self::Mate => Output::Mate,
            Self::Move(_) => Output::Prior(0),
        }
    }
}

/// Which map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(missing_docs)]
pub struct Recipe {
    pub method: Method,
    pub merge: Merge,
    pub target: Target,
}

impl Method {
    /// Whether it runs the network backwards.
    pub fn uses_gradients(self) -> bool {
        self.uses_merge() || self == Self::Integrated
    }

    /// Whether it has a derivative for each plane, which a [`Merge`] makes into one number.
    pub fn uses_merge(self) -> bool {
        matches!(self, Self::Gradient | Self::SmoothGrad)
    }
}

impl From<Method> for Recipe {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}
