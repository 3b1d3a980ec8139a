//! The map of integrated gradients.

use nn::Query;
use shogi::{Move, Place, Position};

use super::heat_map::{Map, scaled_to_one};
use super::recipe::Recipe;
use crate::Error;
use crate::analysis::{Network, Request};

/// The share of each piece that the baseline lacks. Fading the pieces out wholly ranked them no
/// better, and a longer path needs more passes.
const FADE: f32 = 0.4;
const PASSES: usize = 4;

/// The middles of `count` equal parts of the way from 0 to 1.
fn midpoints(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| (index as f32 + 0.5) / count as f32)
}

pub(super) fn map(
    network: &Network,
    position: &Position,
    moves: &[Move],
    recipe: Recipe,
    request: Request,
) -> Result<Map, Error> {
    let (places, removals): (Vec<Place>, Vec<Position>) =
        position.places().filter_map(|(place, _)| Some((place, position.without(place)?))).unzip();
    let parts = network.differentiator()?.integrated_gradients(
        &Query::new(position, moves),
        recipe.target.output(),
        &removals,
        FADE,
        midpoints(PASSES).take_while(|_| !request.is_stopped()),
    )?;
    request.fail_if_stopped()?;
    let raw: Vec<_> = places.into_iter().zip(parts).collect();
    Ok(Map { recipe, heat: scaled_to_one(raw.iter().copied()), raw, adjusted: None })
}

#[test]
fn the_pieces_parts_add_up_to_the_change_in_the_output() {
    use nn::{Backend, Model, Native, NativeSettings, Output, Precision};
    use shogi::{Color, PieceType, Square};

    // These pieces share no cell of any plane, so the baseline of a whole fade is a real position.
    let on = |name| Place::Board(Square::from_usi(name).unwrap());
    let places = [on("1a"), on("5g"), Place::Hand(Color::Black, PieceType::BISHOP)];
    let position = Position::parse("startpos moves 7g7f 3c3d 8h2b+ 3a2b").unwrap();
    let removals = places.map(|place| position.without(place).unwrap());
    let baseline =
        places.iter().fold(position.clone(), |rest, &place| rest.without(place).unwrap());
    let moves = ["7i8h", "2g2f", "6i7h"].map(|mv| position.parse_move(mv).unwrap());
    let queries = [Query::new(&position, &moves), Query::new(&baseline, &moves)];

    let settings = NativeSettings { precision: Precision::Float32, ..NativeSettings::default() };
    let answers = Native::new(&Model::embedded(), settings).unwrap().evaluate(&queries).unwrap();
    let network = crate::analysis::embedded().1;
    let differentiator = network.differentiator().unwrap();
    for (output, change) in [
        (Output::Value, answers[0].value - answers[1].value),
        (Output::Prior(0), answers[0].priors(1.0)[0] - answers[1].priors(1.0)[0]),
    ] {
        let parts =
            differentiator.integrated_gradients(&queries[0], output, &removals, 1.0, midpoints(64));
        let sum: f32 = parts.unwrap().iter().sum();
        assert!(change.abs() > 0.02, "{output:?} changes by only {change}");
        assert!((sum / change - 1.0).abs() < 0.03, "{output:?}: {sum} for {change}");
    }
}
