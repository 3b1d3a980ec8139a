//! Maps from the derivatives by the input planes.

use nn::{Output, Query};
use shogi::{Color, HAND_KINDS, Move, Place, Position, Square};

use super::{Map, Merge, Method, Recipe, Target, scaled};
use crate::{Desk, Error};

/// SmoothGrad's passes, and its noise on inputs that are 0 or 1.
const SAMPLES: usize = 32;
const NOISE: f32 = 0.1;

fn every_place() -> impl Iterator<Item = Place> {
    let hands = Color::iter().flat_map(|color| HAND_KINDS.map(|kind| Place::Hand(color, kind)));
    (0..81).map(|index| Place::Board(Square::from_index(index))).chain(hands)
}

impl Merge {
    fn of(self, slopes: &[f32]) -> f32 {
        let sizes = slopes.iter().map(|slope| slope.abs());
        match self {
            Self::Sum => slopes.iter().sum(),
            Self::Abs => sizes.sum(),
            Self::Max => sizes.fold(0.0, f32::max),
        }
    }
}

impl Desk {
    pub(super) fn gradient_map(
        &self,
        position: &Position,
        moves: &[Move],
        recipe: Recipe,
    ) -> Result<Map, Error> {
        let (passes, noise) =
            if recipe.method == Method::Gradient { (1, 0.0) } else { (SAMPLES, NOISE) };
        let noises = (0..passes as u64).take_while(|_| self.check_time().is_ok()).map(|seed| {
            let mut rng = fastrand::Rng::with_seed(seed);
            move || {
                noise
                    * (-2.0 * (1.0 - rng.f32()).ln()).sqrt()
                    * (std::f32::consts::TAU * rng.f32()).cos()
            }
        });
        let output = match recipe.target {
            Target::Value => Output::Value,
            Target::Mate => Output::Mate,
            Target::Move(_) => Output::Prior(0),
        };
        let gradient = self.network.differentiator()?.gradient(
            &Query::new(position, moves),
            output,
            noises,
        )?;
        self.check_time()?;
        let raw: Vec<_> =
            every_place().map(|place| (place, recipe.merge.of(gradient.at(place)))).collect();
        let shown = raw.iter().copied().filter(|(place, _)| match *place {
            Place::Board(_) => true,
            Place::Hand(color, kind) => position.in_hand(color, kind) > 0,
        });
        Ok(Map { recipe, heat: scaled(shown), raw, adjusted: None })
    }
}
