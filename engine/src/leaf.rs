//! Working out a leaf: by the rules, the cache or a short mate, or else by asking the network.

use mate::Problem;
use nn::{Evaluation, Query};
use shogi::{Color, EnteringKingRule, Move, Position, Repetition};

use crate::cache::Cache;
use crate::mate_predictor;
use crate::node::{Edge, Expansion, Proof};
use crate::settings::{MateGate, Rules, Settings};
use crate::tree::LeafResult;

/// A line this long is called a draw, which bounds every recursion over the tree.
const MAX_DEPTH_PLIES: usize = 400;
/// The prior of declining a promotion that costs nothing. No model has learned such moves.
const IDLE_NON_PROMOTION_PRIOR: f32 = 1e-5;

/// What [`examine`] makes of a leaf.
#[expect(clippy::large_enum_variant, reason = "it is taken apart as soon as it is returned")]
pub(crate) enum Examined {
    Known(LeafResult),
    NeedsNetwork(Query, UnevaluatedLeaf),
}

/// What is kept of a leaf while the network evaluates it.
pub(crate) struct UnevaluatedLeaf {
    pub key: u64,
    /// The moves of the query, and then the idle non-promotions.
    moves: Vec<Move>,
    /// For each move of the query, whether it gives check. Empty if checks are not favoured.
    gives_check: Vec<bool>,
    /// For predicting a mate, if the model has no mate head.
    problem: Option<Problem>,
}

impl UnevaluatedLeaf {
    /// The query to send, and the leaf that its answer belongs to.
    pub(crate) fn new(
        position: &Position,
        legal: &[Move],
        problem: Option<Problem>,
        settings: &Settings,
    ) -> (Query, Self) {
        let is_idle = |mv: &&Move| position.is_idle_non_promotion(**mv);
        let mut moves = Vec::with_capacity(legal.len());
        moves.extend(legal.iter().filter(|mv| !is_idle(mv)));
        let query = Query::new(position, &moves);
        let gives_check = if settings.search.check_factor == 1.0 {
            Vec::new()
        } else {
            moves.iter().map(|&mv| position.gives_check(mv)).collect()
        };
        if moves.len() < legal.len() {
            moves.extend(legal.iter().filter(is_idle));
        }
        (query, Self { key: position.key(), moves, gives_check, problem })
    }

    pub(crate) fn expand(self, evaluation: &Evaluation, settings: &Settings) -> Expansion {
        let mut priors = evaluation.priors(settings.search.temperature);
        let mut added = 0.0;
        for (prior, gives_check) in priors.iter_mut().zip(self.gives_check) {
            if gives_check {
                added += *prior * (settings.search.check_factor - 1.0);
                *prior *= settings.search.check_factor;
            }
        }
        let priors = priors
            .into_iter()
            .map(|prior| prior / (1.0 + added))
            .chain(std::iter::repeat(IDLE_NON_PROMOTION_PRIOR));
        let mut edges: Vec<Edge> =
            self.moves.into_iter().zip(priors).map(|(mv, prior)| Edge::new(mv, prior)).collect();
        edges.sort_unstable_by(|a, b| b.cmp(a));
        let mate_chance = evaluation
            .mate
            .or_else(|| self.problem.as_ref().map(mate_predictor::mate_chance))
            .unwrap_or(0.0);
        Expansion { edges: edges.into(), position_value: evaluation.value, mate_chance }
    }
}

/// A win that takes no search: an entered king's declaration, or its step onto the square
/// where the other king began (the try rule).
pub(crate) fn immediate_win(position: &Position, rules: &Rules) -> Option<Move> {
    match rules.entering_king {
        EnteringKingRule::Try => position.try_move(),
        rule => position.can_declare(rule).then_some(Move::MOVE_WIN),
    }
}

const CHECKMATED: LeafResult = LeafResult::Proved(Proof::ToMoveLoses { plies: 0 });

/// What a draw is worth to the side to move, `depth` plies below the root.
fn draw_value(position: &Position, depth: usize, settings: &Settings) -> f32 {
    let value_for = |side: Color| settings.draw_values[side.to_index()];
    let turn = position.turn();
    if depth.is_multiple_of(2) { value_for(turn) } else { value_for(!turn).for_opponent() }.get()
}

/// The result of a leaf at which the rules end the game.
fn game_result(position: &Position, depth: usize, settings: &Settings) -> Option<LeafResult> {
    let rules = &settings.rules;
    if let Some(repetition) = position.repetition_in_search(depth) {
        let position_value = match repetition {
            Repetition::Draw => draw_value(position, depth, settings),
            Repetition::Win => 1.0,
            Repetition::Loss => 0.0,
        };
        return Some(LeafResult::EndedByPath { position_value });
    }
    if depth >= MAX_DEPTH_PLIES || rules.max_moves.is_some_and(|max| position.move_number() > max) {
        let draw =
            LeafResult::EndedByPath { position_value: draw_value(position, depth, settings) };
        return Some(if position.legal_moves().is_empty() { CHECKMATED } else { draw });
    }
    let first = immediate_win(position, rules)?;
    Some(LeafResult::Proved(Proof::ToMoveWins { first, plies: 1 }))
}

/// Tries everything that is cheaper than the network on a leaf `depth` plies below the root.
pub(crate) fn examine(
    position: &Position,
    depth: usize,
    settings: &Settings,
    cache: &Cache,
) -> Examined {
    if let Some(result) = game_result(position, depth, settings) {
        return Examined::Known(result);
    }
    if let Some(expansion) = cache.get(position.key()) {
        return Examined::Known(LeafResult::Evaluated(expansion));
    }
    let problem = if settings.gate == MateGate::Off { None } else { Problem::new(position) };
    if let Some(problem) = &problem
        && let Some(mate) = problem.short_mate(settings.leaf_mate_plies())
        && settings.rules.allow_mate(position, mate.plies)
    {
        return Examined::Known(LeafResult::Proved(mate.into()));
    }
    let moves = position.legal_moves();
    if moves.is_empty() {
        return Examined::Known(CHECKMATED);
    }
    let (query, leaf) = UnevaluatedLeaf::new(position, &moves, problem, settings);
    Examined::NeedsNetwork(query, leaf)
}
