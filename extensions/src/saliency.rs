//! Saliency maps: which pieces and squares the network's judgement rests on.
//!
//! The gradient maps follow Nakayashiki and Kaneko; SARFA follows Puri and others, with the
//! policy's logits as its move values. All of them explain the network, not the search.

use nn::{Evaluation, Output, Query};
use serde::{Deserialize, Serialize};
use shogi::{Color, HAND_KINDS, Move, Piece, Place, Position, Square};

use crate::logistic::{logit, sigmoid};
use crate::{Desk, Error, Network};

/// SmoothGrad's passes, and its noise on inputs that are 0 or 1.
const SAMPLES: usize = 32;
const NOISE: f32 = 0.1;

/// How a map is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
pub enum Target {
    /// The side to move's chance of winning. For SARFA, the network's likeliest move.
    #[default]
    Value,
    /// The mate head.
    Mate,
    /// A legal move's prior.
    Move(Move),
}

/// Which map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(missing_docs)]
pub struct Recipe {
    pub method: Method,
    pub merge: Merge,
    pub target: Target,
}

/// A number for each place that was measured.
#[derive(Debug, Clone)]
pub struct Map {
    pub(crate) recipe: Recipe,
    pub(crate) raw: Vec<(Place, f32)>,
    /// For occlusion of the value: what is left once the piece's material worth is taken out.
    pub(crate) adjusted: Option<Vec<(Place, f32)>>,
    /// What to draw, from -1 to 1. With `adjusted`, above 0 is a piece that does more for its
    /// owner than its kind usually does, and below 0 one that does less.
    pub(crate) heat: Vec<(Place, f32)>,
}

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

/// The harmonic mean of the fall in `chosen`'s prior and of how little the other moves changed.
fn sarfa(before: &[f32], after: &[f32], chosen: usize) -> f32 {
    let fall = before[chosen] - after[chosen];
    if fall <= 0.0 {
        return 0.0;
    }
    let others = || before.iter().zip(after).enumerate().filter(|(index, _)| *index != chosen);
    let (rest, new_rest) =
        others().fold((1e-12, 1e-12), |sums, (_, (p, q))| (sums.0 + p, sums.1 + q));
    let divergence: f32 = others()
        .map(|(_, (p, q))| ((p / rest).max(1e-12), (q / new_rest).max(1e-12)))
        .map(|(p, q)| p * (p / q).ln())
        .sum();
    let relevance = 1.0 / (1.0 + divergence.max(0.0));
    2.0 * relevance * fall / (relevance + fall)
}

/// What removing a piece usually costs its owner, in logits: the medians over a hundred positions
/// of real games, rounded. Only their proportions matter.
fn usual_effect(place: Place, piece: Piece) -> f32 {
    const ON_BOARD: [f32; 14] =
        [0.08, 0.2, 0.35, 0.75, 1.35, 1.3, 0.95, 0.0, 0.45, 0.8, 0.8, 0.9, 1.6, 2.0];
    const IN_HAND: [f32; 7] = [0.15, 0.7, 0.65, 1.05, 1.5, 2.0, 1.15];
    let kind = piece.piece_type().to_index() - 1;
    if matches!(place, Place::Board(_)) { ON_BOARD[kind] } else { IN_HAND[kind] }
}

/// Takes out of each piece's effect what its kind predicts, at this position's own rate of
/// exchange. In logits, so that a won position's small changes count as much as a level one's.
fn adjust(
    position: &Position,
    value: f32,
    raw: &[(Place, f32)],
    pieces: &[Piece],
) -> Vec<(Place, f32)> {
    let sign = |piece: &Piece| if piece.color() == position.turn() { 1.0 } else { -1.0 };
    let effect = |change: f32| logit(value) - logit(value - change);
    let usual = || {
        raw.iter().zip(pieces).map(|(&(place, change), piece)| {
            (place, change, sign(piece) * usual_effect(place, *piece))
        })
    };
    // A pawn's effect is too small to show the rate.
    let telling = usual().filter(|(.., usual)| usual.abs() > 0.3);
    let mut rates: Vec<f32> = telling.map(|(_, change, usual)| effect(change) / usual).collect();
    rates.sort_by(f32::total_cmp);
    let rate = rates.get(rates.len() / 2).copied().unwrap_or(0.0);
    let residue =
        |change, usual: f32| value - sigmoid(logit(value) - effect(change) + rate * usual);
    usual().map(|(place, change, usual)| (place, residue(change, usual))).collect()
}

fn scaled(values: impl Iterator<Item = (Place, f32)> + Clone) -> Vec<(Place, f32)> {
    let top = values.clone().fold(1e-9, |top, (_, value)| value.abs().max(top));
    values.map(|(place, value)| (place, value / top)).collect()
}

impl Desk {
    /// Makes a map.
    ///
    /// # Errors
    /// The model lacks the target, or cannot be run backwards.
    pub fn saliency(&self, position: &Position, mut recipe: Recipe) -> Result<Map, Error> {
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

    fn gradient_map(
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

    fn removal_map(
        &self,
        position: &Position,
        moves: &[Move],
        recipe: Recipe,
    ) -> Result<Map, Error> {
        let moves = if matches!(recipe.target, Target::Move(_)) { moves } else { &[] };
        let evaluate = |queries: &[Query]| {
            self.check_time().and_then(|()| Ok(self.network.backend().evaluate(queries)?))
        };
        let whole = evaluate(&[Query::new(position, moves)])?.remove(0);
        if recipe.target == Target::Mate && whole.mate.is_none() {
            return Err(Error::Input("the model has no mate head".into()));
        }
        let (mut removals, mut queries) = (Vec::new(), Vec::new());
        for (place, piece) in position.places() {
            let Some(without) = position.without(place) else { continue };
            let legal = without.legal_moves();
            let kept: Vec<usize> =
                (0..moves.len()).filter(|&index| legal.contains(&moves[index])).collect();
            queries.push(Query::new(
                &without,
                &kept.iter().map(|&index| moves[index]).collect::<Vec<_>>(),
            ));
            removals.push((place, piece, kept));
        }
        // On a CPU, small batches let a large model's map be given up in time.
        let batch = if self.network.backend().is_accelerator() { 64 } else { 8 };
        let answers: Vec<_> = queries.chunks(batch).map(evaluate).collect::<Result<_, _>>()?;
        let change = |kept: &[usize], answer: &Evaluation| match (recipe.method, recipe.target) {
            (_, Target::Value) => whole.value - answer.value,
            (_, Target::Mate) => whole.mate.unwrap_or(0.0) - answer.mate.unwrap_or(0.0),
            (Method::Sarfa, _) if kept.first() != Some(&0) => 1.0,
            (Method::Sarfa, _) => {
                let logits = kept.iter().map(|&index| whole.logits[index]).collect();
                sarfa(&Evaluation { logits, ..whole }.priors(1.0), &answer.priors(1.0), 0)
            }
            _ => {
                whole.priors(1.0)[0]
                    - if kept.first() == Some(&0) { answer.priors(1.0)[0] } else { 0.0 }
            }
        };
        let changes = removals.iter().zip(answers.iter().flatten());
        let raw: Vec<_> =
            changes.map(|((place, _, kept), answer)| (*place, change(kept, answer))).collect();
        if recipe.target != Target::Value {
            return Ok(Map { recipe, heat: scaled(raw.iter().copied()), raw, adjusted: None });
        }
        let pieces: Vec<Piece> = removals.iter().map(|(_, piece, _)| *piece).collect();
        let adjusted = adjust(position, whole.value, &raw, &pieces);
        let for_owner = adjusted.iter().zip(&pieces).map(|(&(place, change), piece)| {
            let effect = logit(whole.value) - logit(whole.value - change);
            (place, if piece.color() == position.turn() { effect } else { -effect })
        });
        Ok(Map { recipe, heat: scaled(for_owner), raw, adjusted: Some(adjusted) })
    }
}

#[cfg(test)]
mod tests {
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
            let map = |position| {
                desk.saliency(position, Recipe { method, ..Recipe::default() }).unwrap().raw
            };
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

    #[test]
    fn sarfa_rewards_a_change_to_the_one_move() {
        assert!((sarfa(&[0.6, 0.2, 0.2], &[0.2, 0.4, 0.4], 0) - 0.8 / 1.4).abs() < 1e-5);
        assert!(sarfa(&[0.6, 0.2, 0.2], &[0.2, 0.79, 0.01], 0) < 0.45);
        assert_eq!(sarfa(&[0.6, 0.4], &[0.7, 0.3], 0), 0.0);
    }
}
