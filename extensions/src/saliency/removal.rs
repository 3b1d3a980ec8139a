//! Maps from taking each piece away: occlusion, and SARFA.

use nn::{Evaluation, Query};
use shogi::{Move, Piece, Place, Position};

use super::{Map, Method, Recipe, Target, scaled};
use crate::logistic::{logit, sigmoid};
use crate::{Desk, Error};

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

impl Desk {
    pub(super) fn removal_map(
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

#[test]
fn sarfa_rewards_a_change_to_the_one_move() {
    assert!((sarfa(&[0.6, 0.2, 0.2], &[0.2, 0.4, 0.4], 0) - 0.8 / 1.4).abs() < 1e-5);
    assert!(sarfa(&[0.6, 0.2, 0.2], &[0.2, 0.79, 0.01], 0) < 0.45);
    assert_eq!(sarfa(&[0.6, 0.4], &[0.7, 0.3], 0), 0.0);
}
