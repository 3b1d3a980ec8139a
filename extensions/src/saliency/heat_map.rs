//! A finished map, and what its colours mean.

use shogi::{Place, Position};

use super::recipe::{Recipe, Target};
use crate::Language;

/// A number for each place that was measured.
#[derive(Debug, Clone)]
pub struct Map {
    pub(crate) recipe: Recipe,
    pub(crate) raw: Vec<(Place, f32)>,
    /// For occlusion of the value: what is left once the piece's material worth is taken out.
    pub(crate) adjusted: Option<Vec<(Place, f32)>>,
    /// What to draw, from -1 to 1. In a map that is adjusted for material, above 0 is a piece that
    /// does more for its owner than its kind usually does, and below 0 one that does less.
    pub heat: Vec<(Place, f32)>,
}

/// What a map's colours mean.
pub struct Legend {
    /// Above zero.
    pub warm: String,
    /// Below zero. `None` if the map has no such place.
    pub cool: Option<String>,
}

impl Legend {
    /// For a map that is adjusted for material.
    pub fn of_adjusted_map(language: Language) -> Self {
        Self {
            warm: language.pick("works hard", "よく働いている駒").into(),
            cool: Some(language.pick("idle", "働きの弱い駒").into()),
        }
    }
}

impl Map {
    /// The heat of one place; 0 if it was not measured.
    pub fn heat_at(&self, place: Place) -> f32 {
        self.heat.iter().find(|(at, _)| *at == place).map_or(0.0, |(_, heat)| *heat)
    }

    /// `position` is the one that it maps.
    pub fn legend(&self, position: &Position, language: Language) -> Legend {
        let subject = match self.recipe.target {
            Target::Value => language.pick("the mover's win rate", "手番側の勝率").into(),
            Target::Mate => language.pick("the chance of a mate", "詰みの見込み").into(),
            Target::Move(mv) => language.line(position, &[mv]),
        };
        let has_cool = self.heat.iter().any(|(_, heat)| *heat < 0.0);
        let legend = if self.adjusted.is_some() {
            Legend::of_adjusted_map(language)
        } else if self.recipe.method.uses_merge() && !has_cool {
            let warm = language
                .pick(format!("{subject} is sensitive here"), format!("{subject}を左右する所"));
            Legend { warm, cool: None }
        } else {
            Legend {
                warm: language.pick(format!("supports {subject}"), format!("{subject}を支える駒")),
                cool: Some(language.pick("works against it", "妨げる駒").into()),
            }
        };
        if has_cool { legend } else { Legend { cool: None, ..legend } }
    }
}

/// Red, green and blue: orange above zero and blue below, which colour-blind readers can tell
/// apart, fading into the board's wood.
pub fn heat_colour(heat: f32) -> [u8; 3] {
    const WOOD: [f32; 3] = [243.0, 228.0, 196.0];
    const ORANGE: [f32; 3] = [230.0, 97.0, 1.0];
    const BLUE: [f32; 3] = [70.0, 140.0, 220.0];
    let full = if heat > 0.0 { ORANGE } else { BLUE };
    std::array::from_fn(|index| {
        (WOOD[index] + (full[index] - WOOD[index]) * heat.abs().min(1.0)) as u8
    })
}

/// `values`, divided by the largest size among them.
pub(super) fn scaled_to_one(
    values: impl Iterator<Item = (Place, f32)> + Clone,
) -> Vec<(Place, f32)> {
    let largest = values.clone().fold(1e-9, |largest, (_, value)| value.abs().max(largest));
    values.map(|(place, value)| (place, value / largest)).collect()
}
