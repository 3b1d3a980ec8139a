//! Maps from the derivatives by the input planes.

use nn::Query;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use shogi::{Color, HAND_KINDS, Move, Place, Position, Square};

use super::heat_map::{Map, scaled_to_one};
use super::recipe::{Merge, Method, Recipe};
use crate::Error;
use crate::analysis::{Network, Request};

const SMOOTHGRAD_PASSES: u64 = 32;
/// The standard deviation of the noise that SmoothGrad adds to inputs, which are 0 or 1.
const SMOOTHGRAD_NOISE: f32 = 0.1;

fn every_place() -> impl Iterator<Item = Place> {
    let hands = Color::iter().flat_map(|color| HAND_KINDS.map(|kind| Place::Hand(color, kind)));
    (0..81).map(|index| Place::Board(Square::from_index(index))).chain(hands)
}

fn merged(slopes: &[f32], merge: Merge) -> f32 {
    let sizes = slopes.iter().map(|slope| slope.abs());
    match merge {
        Merge::Sum => slopes.iter().sum(),
        Merge::Abs => sizes.sum(),
        Merge::Max => sizes.fold(0.0, f32::max),
    }
}

pub(super) fn map(
    network: &Network,
    position: &Position,
    moves: &[Move],
    recipe: Recipe,
    request: Request,
) -> Result<Map, Error> {
    let (passes, deviation) = match recipe.method {
        Method::SmoothGrad => (SMOOTHGRAD_PASSES, SMOOTHGRAD_NOISE),
        _ => (1, 0.0),
    };
    let noise_by_pass = (0..passes).take_while(|_| !request.is_stopped()).map(|seed| {
        let mut rng = SmallRng::seed_from_u64(seed);
        move || deviation * rng.sample::<f32, _>(StandardNormal)
    });
    let output = recipe.target.output();
    let query = Query::new(position, moves);
    let gradient = network.differentiator()?.gradient(&query, output, noise_by_pass)?;
    request.fail_if_stopped()?;
    let raw: Vec<_> =
        every_place().map(|place| (place, merged(gradient.at(place), recipe.merge))).collect();
    let shown = raw.iter().copied().filter(|(place, _)| match *place {
        Place::Board(_) => true,
        Place::Hand(color, kind) => position.in_hand(color, kind) > 0,
    });
    Ok(Map { recipe, heat: scaled_to_one(shown), raw, adjusted: None })
}
