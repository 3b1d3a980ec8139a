//! The values that every JSON document shares, each with its spelling and its schema.

use std::borrow::Cow;

use engine::WinRate;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};
use shogi::{Color, Move, Piece, Place};

/// A float that is written with no more digits than single precision has.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Number(pub f32);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_string().parse::<serde_json::Number>().ok().serialize(serializer)
    }
}

/// A probability or a win rate, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[schemars(rename = "chance", extend("minimum" = 0, "maximum" = 1))]
pub struct Chance(pub f32);

impl Serialize for Chance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Number(self.0).serialize(serializer)
    }
}

/// A move in USI notation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UsiMove(pub Move);

impl Serialize for UsiMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_usi())
    }
}

impl JsonSchema for UsiMove {
    fn schema_name() -> Cow<'static, str> {
        "move".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let pattern = r"^([1-9][a-i][1-9][a-i]\+?|[PLNSGBR]\*[1-9][a-i])$";
        json_schema!({ "type": "string", "pattern": pattern })
    }
}

/// Moves in USI notation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "line")]
pub struct UsiLine(Vec<UsiMove>);

impl UsiLine {
    /// The line of `moves`.
    pub fn new(moves: &[Move]) -> Self {
        Self(moves.iter().copied().map(UsiMove).collect())
    }
}

/// A player's colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "side")]
pub enum Side {
    /// 先手, or 下手.
    Black,
    /// 後手, or 上手.
    White,
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        if color == Color::Black { Self::Black } else { Self::White }
    }
}

/// A square in USI notation, or a piece in hand as its SFEN letter.
pub fn place_name(place: Place) -> String {
    match place {
        Place::Board(square) => square.to_usi(),
        Place::Hand(color, kind) => Piece::from_parts(color, kind).to_string(),
    }
}

impl From<WinRate> for Chance {
    fn from(rate: WinRate) -> Self {
        Self(rate.get())
    }
}

/// For `skip_serializing_if`: a flag that is written only when it is set.
pub fn is_false(flag: &bool) -> bool {
    !flag
}
