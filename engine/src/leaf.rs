//! Working out a leaf: by the rules, the cache or a short mate, or else by asking the network.

use mate::Problem;
use nn::{Evaluation, Query};
use shogi::{EnteringKingRule, Move, Position, Repetition};

use crate::cache::Cache;
use crate::gate::model;
use crate::node::{Edge, Expansion, Proof};
use crate::tree::Finding;
use crate::{MateGate, Rules, Settings};

const DRAW: f32 = 0.5;
/// A line this long is called a draw, which bounds every recursion over the tree.
const MAX_DEPTH: usize = 400;

/// What is kept of a leaf while the network evaluates it.
pub(crate) struct Waiting {
    pub key: u64,
    /// The moves of the query, then the idle non-promotions, whose logits no model has learned.
    moves: Vec<Move>,
    problem: Option<Problem>,
}

impl Waiting {
    pub(crate) fn new(
        position: &Position,
        legal: &[Move],
        problem: Option<Problem>,
    ) -> (Query, Self) {
        let idle = |mv: &&Move| position.is_idle_non_promotion(**mv);
        let mut moves = Vec::with_capacity(legal.len());
        moves.extend(legal.iter().filter(|mv| !idle(mv)));
        let query = Query::new(position, &moves);
        if moves.len() < legal.len() {
            moves.extend(legal.iter().filter(idle));
        }
        (query, Self { key: position.key(), moves, problem })
    }

    pub(crate) fn expand(self, evaluation: &Evaluation, settings: &Settings) -> Expansion {
        const IDLE_PRIOR: f32 = 1e-5;
        let priors = evaluation
            .priors(settings.search.temperature)
            .into_iter()
            .chain(std::iter::repeat(IDLE_PRIOR));
        let mut edges: Vec<Edge> =
            self.moves.into_iter().zip(priors).map(|(mv, prior)| Edge::new(mv, prior)).collect();
        edges.sort_unstable_by(|a, b| b.cmp(a));
        let mate = evaluation
            .mate
            .or_else(|| self.problem.as_ref().map(model::chance_of_mate))
            .unwrap_or(0.0);
        Expansion { edges: edges.into(), value: evaluation.value, mate }
    }
}

/// A win that takes no search: a declaration, or a try.
pub(crate) fn immediate_win(position: &Position, rules: &Rules) -> Option<Move> {
    match rules.entering_king {
        EnteringKingRule::Try => position.try_move(),
        rule => position.can_declare(rule).then_some(Move::MOVE_WIN),
    }
}

/// The leaf's result if it takes no evaluation; else the query to send.
#[allow(clippy::result_large_err)]
pub(crate) fn examine(
    position: &Position,
    depth: usize,
    settings: &Settings,
    cache: &Cache,
) -> Result<Finding, (Query, Waiting)> {
    let mated = Finding::Proved(Proof::Loss { plies: 0 });
    if let Some(repetition) = position.repetition_in_search(depth) {
        return Ok(Finding::Ended(match repetition {
            Repetition::Draw => DRAW,
            Repetition::Win => 1.0,
            Repetition::Loss => 0.0,
        }));
    }
    if depth >= MAX_DEPTH
        || settings.rules.max_moves.is_some_and(|max| position.move_number() > max)
    {
        return Ok(if position.legal_moves().is_empty() { mated } else { Finding::Ended(DRAW) });
    }
    if let Some(first) = immediate_win(position, &settings.rules) {
        return Ok(Finding::Proved(Proof::Win { first, plies: 1 }));
    }
    if let Some(expansion) = cache.get(position.key()) {
        return Ok(Finding::Evaluated(expansion));
    }
    let problem = Problem::new(position).filter(|_| settings.gate != MateGate::Off);
    let plies = if settings.gate == MateGate::Fixed5 { 5 } else { 3 };
    let mate = problem.as_ref().and_then(|problem| problem.short_mate(plies));
    if let Some(mate) = mate.filter(|mate| settings.rules.allow_mate(position, mate.plies)) {
        return Ok(Finding::Proved(Proof::Win { first: mate.first, plies: mate.plies }));
    }
    let moves = position.legal_moves();
    if moves.is_empty() { Ok(mated) } else { Err(Waiting::new(position, &moves, problem)) }
}
