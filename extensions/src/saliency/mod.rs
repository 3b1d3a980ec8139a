//! Saliency maps: which pieces and squares the network's judgement rests on.
//!
//! The gradient maps follow Nakayashiki and Kaneko; SARFA follows Puri and others, with the
//! policy's logits as its move values. All of them explain the network, not the search.

mod gradient;
mod removal;

use serde::{Deserialize, Serialize};
use shogi::{Move, Place, Position, PositionError};

use crate::{Desk, Error, Network};

/// How a map is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// The derivative by each input.
    Gradient,
    /// Its mean over noisy inputs.
    SmoothGrad,
    /// The change when a piece is taken away.
    #[default]
    Occlusion,
    /// How much one move, and it alone, depends on a piece.
    Sarfa,
}

/// How the derivatives by a place's planes become one number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
}

/// Which map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Recipe {
    pub method: Method,
    pub merge: Merge,
    pub target: Target,
}

impl From<Method> for Recipe {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

/// A number for each place that was measured.
#[derive(Debug, Clone)]
pub(crate) struct Map {
    pub(crate) recipe: Recipe,
    pub(crate) raw: Vec<(Place, f32)>,
    /// For occlusion of the value: what is left once the piece's material worth is taken out.
    pub(crate) adjusted: Option<Vec<(Place, f32)>>,
    /// What to draw, from -1 to 1. With `adjusted`, above 0 is a piece that does more for its
    /// owner than its kind usually does, and below 0 one that does less.
    pub(crate) heat: Vec<(Place, f32)>,
}

fn scaled(values: impl Iterator<Item = (Place, f32)> + Clone) -> Vec<(Place, f32)> {
    let top = values.clone().fold(1e-9, |top, (_, value)| value.abs().max(top));
    values.map(|(place, value)| (place, value / top)).collect()
}

impl Desk {
    /// Makes a map.
    pub(crate) fn saliency(&self, position: &Position, mut recipe: Recipe) -> Result<Map, Error> {
        let mut moves = Network::known_moves(position);
        match (recipe.method, recipe.target) {
            (Method::Sarfa, Target::Mate) => {
                return Err(Error::Input("SARFA explains a move, not the mate head".into()));
            }
            (Method::Sarfa, Target::Value) => match self.network.opinion(position)?.1.first() {
                Some(&(likeliest, _)) => recipe.target = Target::Move(likeliest),
                None => {
                    return Ok(Map { recipe, raw: Vec::new(), adjusted: None, heat: Vec::new() });
                }
            },
            _ => {}
        }
        // The target, if it is a move, comes first.
        if let Target::Move(mv) = recipe.target {
            moves.retain(|&other| other != mv);
            moves.insert(0, mv);
        }
        match recipe.method {
            Method::Gradient | Method::SmoothGrad => self.gradient_map(position, &moves, recipe),
            Method::Occlusion | Method::Sarfa => self.removal_map(position, &moves, recipe),
        }
    }
}

#[cfg(test)]
mod tests {
    use shogi::{Color, Square};

    use super::*;

    const METHODS: [Method; 4] =
        [Method::Gradient, Method::SmoothGrad, Method::Occlusion, Method::Sarfa];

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
        let desk = Desk::embedded();
        for method in METHODS {
            let map = |position| desk.saliency(position, method.into()).unwrap().raw;
            let (ours, theirs) = (map(&black), map(&white));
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
            let mut map = Desk::embedded()
                .saliency(&position, Recipe { method, target, ..Recipe::default() })
                .unwrap()
                .raw;
            map.sort_by(|a, b| b.1.total_cmp(&a.1));
            let needed = [
                Place::Board(Square::from_usi("5c").unwrap()),
                Place::Hand(Color::Black, shogi::PieceType::GOLD),
            ];
            assert!(map[..2].iter().all(|(place, _)| needed.contains(place)), "{:?}", &map[..3]);
        }
    }
}
