//! Saliency maps: which pieces and squares the network's judgement rests on.
//!
//! The gradient maps follow Nakayashiki and Kaneko, and integrated gradients Sundararajan and
//! others. SARFA follows Puri and others, with the policy's logits as its move values. All of them
//! explain the network, not the search.

mod gradient;
mod heat_map;
mod integrated;
mod recipe;
mod removal;

use shogi::Position;

use crate::Error;
use crate::analysis::{Network, Request};
pub use heat_map::{Legend, Map, heat_colour};
pub use recipe::{Merge, Method, Recipe, Target};

/// Makes a map. It spends no playouts, but ends early if `request` is stopped.
pub(crate) fn map(
    network: &Network,
    position: &Position,
    mut recipe: Recipe,
    request: Request,
) -> Result<Map, Error> {
    match (recipe.method, recipe.target) {
        (Method::Sarfa, Target::Mate) => {
            return Err(Error::Input("SARFA explains a move, not the mate head".into()));
        }
        (Method::Sarfa, Target::Value) => match network.opinion(position)?.priors.first() {
            Some(&(likeliest, _)) => recipe.target = Target::Move(likeliest),
            None => return Ok(Map { recipe, raw: Vec::new(), adjusted: None, heat: Vec::new() }),
        },
        _ => {}
    }
    // Every map takes the target, if it is a move, to be the first of `moves`.
    let mut moves = Network::known_moves(position);
    if let Target::Move(mv) = recipe.target {
        moves.retain(|&other| other != mv);
        moves.insert(0, mv);
    }
    match recipe.method {
        Method::Gradient | Method::SmoothGrad => {
            gradient::map(network, position, &moves, recipe, request)
        }
        Method::Integrated => integrated::map(network, position, &moves, recipe, request),
        Method::Occlusion | Method::Sarfa => {
            removal::map(network, position, &moves, recipe, request)
        }
    }
}

#[cfg(test)]
mod tests {
    use engine::Control;
    use shogi::{Color, Place, Square};
    use strum::VariantArray;

    use super::*;

    fn raw_map(position: &Position, recipe: Recipe) -> Vec<(Place, f32)> {
        let network = crate::analysis::embedded().1;
        map(&network, position, recipe, Request::new(0, &Control::new())).unwrap().raw
    }

    #[test]
    fn swapping_colours_turns_every_map_round() {
        let black = Position::parse(
            "ln1g3nl/1r3kg2/p2pppsp1/2ps2p1p/1p7/2P2PP1P/PPSPPS3/2G1G2R1/LNK4NL b Bb 1",
        )
        .unwrap();
        let white = Position::parse(
            "ln4knl/1r2g1g2/3sppspp/p1pp2p2/7P1/P1P2SP2/1PSPPP2P/2GK3R1/LN3G1NL w Bb 1",
        )
        .unwrap();
        for &method in Method::VARIANTS {
            let (ours, theirs) = (raw_map(&black, method.into()), raw_map(&white, method.into()));
            assert!(ours.iter().any(|(_, value)| *value > 1e-3) && ours.len() == theirs.len());
            for (place, value) in ours {
                let turned = match place {
                    Place::Board(square) => Place::Board(square.flip()),
                    Place::Hand(color, kind) => Place::Hand(!color, kind),
                };
                let (_, other) = theirs.iter().find(|(other, _)| *other == turned).unwrap();
                // Removal runs on the backend's 16-bit arithmetic.
                let tolerance =
                    if matches!(method, Method::Occlusion | Method::Sarfa) { 0.02 } else { 1e-4 };
                assert!((value - other).abs() < tolerance, "{method:?} {place:?}");
            }
        }
    }

    #[test]
    fn the_pieces_of_a_mate_outrank_bystanders() {
        let position =
            Position::parse("ln2k2nl/9/pppp+Ppppp/9/9/9/PPPP1PPPP/1B5R1/LNS1K1SNL b G2g2srbp 1")
                .unwrap();
        let mate = Target::Move(position.parse_move("G*5b").unwrap());
        for (method, target) in [(Method::Occlusion, Target::Mate), (Method::Sarfa, mate)] {
            let mut map = raw_map(&position, Recipe { method, target, ..Recipe::default() });
            map.sort_by(|a, b| b.1.total_cmp(&a.1));
            let needed = [
                Place::Board(Square::from_usi("5c").unwrap()),
                Place::Hand(Color::Black, shogi::PieceType::GOLD),
            ];
            assert!(map[..2].iter().all(|(place, _)| needed.contains(place)), "{:?}", &map[..3]);
        }
    }
}
