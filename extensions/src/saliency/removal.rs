//! Maps from taking each piece away: occlusion, and SARFA.

use nn::{Evaluation, Query};
use shogi::{Move, Piece, Place, Position};

use super::heat_map::{Map, scaled_to_one};
use super::recipe::{Method, Recipe, Target};
use crate::Error;
use crate::analysis::{Network, Request};
use crate::logistic::{logit, sigmoid};

/// On a CPU, small batches let a large model's map be given up in time.
const CPU_BATCH: usize = 8;
const GPU_BATCH: usize = 64;
/// In logits. A pawn's usual effect is below this, and too small to measure a scale by.
const MIN_EFFECT_FOR_SCALE: f32 = 0.3;

/// One piece that is taken away.
struct Removal {
    place: Place,
    piece: Piece,
    /// The indices of the moves that are still legal without it.
    kept_moves: Vec<usize>,
}

/// The harmonic mean of the fall in the first move's prior, and of how little the other moves changed.
fn sarfa(before: &[f32], after: &[f32]) -> f32 {
    let fall = before[0] - after[0];
    if fall <= 0.0 {
        return 0.0;
    }
    let shares_of_the_rest = |priors: &[f32]| -> Vec<f32> {
        let total = priors[1..].iter().fold(1e-12, |sum, prior| sum + prior);
        priors[1..].iter().map(|prior| (prior / total).max(1e-12)).collect()
    };
    let pairs = shares_of_the_rest(before).into_iter().zip(shares_of_the_rest(after));
    let divergence: f32 = pairs.map(|(old, new)| old * (old / new).ln()).sum();
    let relevance = 1.0 / (1.0 + divergence.max(0.0));
    2.0 * relevance * fall / (relevance + fall)
}

impl Removal {
    /// How much the recipe's target falls from the position `whole` to the one `without` the piece.
    fn fall(&self, recipe: Recipe, whole: &Evaluation, without: &Evaluation) -> f32 {
        let target_is_legal = self.kept_moves.first() == Some(&0);
        match (recipe.method, recipe.target) {
            (_, Target::Value) => whole.value - without.value,
            (_, Target::Mate) => whole.mate.unwrap_or(0.0) - without.mate.unwrap_or(0.0),
            (Method::Sarfa, _) if target_is_legal => {
                let logits = self.kept_moves.iter().map(|&index| whole.logits[index]).collect();
                sarfa(&Evaluation { logits, ..*whole }.priors(1.0), &without.priors(1.0))
            }
            (Method::Sarfa, _) => 1.0,
            _ if target_is_legal => whole.priors(1.0)[0] - without.priors(1.0)[0],
            _ => whole.priors(1.0)[0],
        }
    }

    /// 1 for a piece of the side to move, and -1 for the other side's.
    fn sign(&self, position: &Position) -> f32 {
        if self.piece.color() == position.turn() { 1.0 } else { -1.0 }
    }

    /// What losing such a piece usually costs its owner, in logits: the medians over a hundred
    /// positions of real games, rounded. Only their proportions matter.
    fn usual_effect(&self) -> f32 {
        // Pawn, lance, knight, silver, bishop, rook, gold and king; then the first six promoted.
        const ON_BOARD: [f32; 14] =
            [0.08, 0.2, 0.35, 0.75, 1.35, 1.3, 0.95, 0.0, 0.45, 0.8, 0.8, 0.9, 1.6, 2.0];
        const IN_HAND: [f32; 7] = [0.15, 0.7, 0.65, 1.05, 1.5, 2.0, 1.15];
        let kind = self.piece.piece_type().to_index() - 1;
        if matches!(self.place, Place::Board(_)) { ON_BOARD[kind] } else { IN_HAND[kind] }
    }
}

/// A fall from the win rate `value`, in logits. So measured, a won position's small changes count
/// as much as a level one's.
fn in_logits(value: f32, fall: f32) -> f32 {
    logit(value) - logit(value - fall)
}

/// Each fall, less what the piece's kind predicts. The prediction is scaled by how much material
/// matters in this position.
fn adjusted_for_material(
    position: &Position,
    value: f32,
    removals: &[Removal],
    falls: &[f32],
) -> Vec<f32> {
    let usual = removals.iter().map(|removal| removal.sign(position) * removal.usual_effect());
    let pairs = falls.iter().map(|&fall| in_logits(value, fall)).zip(usual);
    let mut ratios: Vec<f32> = pairs
        .clone()
        .filter(|(_, usual)| usual.abs() > MIN_EFFECT_FOR_SCALE)
        .map(|(effect, usual)| effect / usual)
        .collect();
    ratios.sort_by(f32::total_cmp);
    let scale = ratios.get(ratios.len() / 2).copied().unwrap_or(0.0);
    pairs.map(|(effect, usual)| value - sigmoid(logit(value) - effect + scale * usual)).collect()
}

pub(super) fn map(
    network: &Network,
    position: &Position,
    moves: &[Move],
    recipe: Recipe,
    request: Request,
) -> Result<Map, Error> {
    let moves = if matches!(recipe.target, Target::Move(_)) { moves } else { &[] };
    request.fail_if_stopped()?;
    let whole = network.backend().evaluate(&[Query::new(position, moves)])?.remove(0);
    if recipe.target == Target::Mate && whole.mate.is_none() {
        return Err(Error::Input("the model has no mate head".into()));
    }

    let mut removals = Vec::new();
    let mut queries = Vec::new();
    for (place, piece) in position.places() {
        let Some(without) = position.without(place) else { continue };
        let legal = without.legal_moves();
        let kept_moves: Vec<usize> =
            (0..moves.len()).filter(|&index| legal.contains(&moves[index])).collect();
        let asked: Vec<Move> = kept_moves.iter().map(|&index| moves[index]).collect();
        queries.push(Query::new(&without, &asked));
        removals.push(Removal { place, piece, kept_moves });
    }
    let mut evaluations = Vec::new();
    let batch_size = if network.backend().is_accelerator() { GPU_BATCH } else { CPU_BATCH };
    for batch in queries.chunks(batch_size) {
        request.fail_if_stopped()?;
        evaluations.extend(network.backend().evaluate(batch)?);
    }

    let falls: Vec<f32> = std::iter::zip(&removals, &evaluations)
        .map(|(removal, without)| removal.fall(recipe, &whole, without))
        .collect();
    let by_place = |values: &[f32]| -> Vec<(Place, f32)> {
        removals.iter().map(|removal| removal.place).zip(values.iter().copied()).collect()
    };
    let raw = by_place(&falls);
    if recipe.target != Target::Value {
        return Ok(Map { recipe, heat: scaled_to_one(raw.iter().copied()), raw, adjusted: None });
    }
    let adjusted = adjusted_for_material(position, whole.value, &removals, &falls);
    let for_owner = std::iter::zip(&removals, &adjusted).map(|(removal, &fall)| {
        (removal.place, removal.sign(position) * in_logits(whole.value, fall))
    });
    Ok(Map { recipe, heat: scaled_to_one(for_owner), raw, adjusted: Some(by_place(&adjusted)) })
}

#[test]
fn sarfa_rewards_a_change_to_the_one_move() {
    assert!((sarfa(&[0.6, 0.2, 0.2], &[0.2, 0.4, 0.4]) - 0.8 / 1.4).abs() < 1e-5);
    assert!(sarfa(&[0.6, 0.2, 0.2], &[0.2, 0.79, 0.01]) < 0.45);
    assert_eq!(sarfa(&[0.6, 0.4], &[0.7, 0.3]), 0.0);
}
