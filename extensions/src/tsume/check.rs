//! Checking a problem: its soundness, its composer's variations, and the pieces that it does not need.

use mate::{Budget, Problem, Solver, Soundness};
use shogi::{Place, Square};

use super::composition::{Composition, first_invalid_move};
use super::effort::Effort;
use super::notebook::Notebook;
use super::variations::{self, VariationFault};

/// The share of the time for soundness itself. The composer's variations, the notebook and the
/// unneeded pieces each get as much as is left.
const SOUNDNESS_SHARE: f32 = 0.9;
/// The nodes that each piece gets in each round of the search for unneeded ones. Most pieces show
/// their use at once, so none gets a long search until all have had a short one.
const ROUND_NODES: [u64; 3] = [20_000, 300_000, u64::MAX];

/// A checked problem.
pub struct Check {
    pub(super) composition: Composition,
    pub(super) soundness: Soundness,
    /// These are faults of the record, and do not make the problem unsound.
    pub(super) variation_faults: Vec<VariationFault>,
    pub(super) notebook: Notebook,
    /// The squares of the pieces that the problem does not need (飾り駒).
    pub(super) unneeded: Vec<Square>,
    /// The squares of the pieces for which the budget did not allow an answer.
    pub(super) perhaps_unneeded: Vec<Square>,
}

impl Check {
    /// Checks `composition`.
    pub fn new(solver: &mut Solver, composition: Composition, effort: Effort) -> Self {
        solver.clear();
        let soundness = solver.check(
            &composition.problem(),
            &composition.intended,
            false,
            effort.budget(SOUNDNESS_SHARE),
        );
        let variation_faults =
            variations::faults(solver, &composition, effort.budget(1.0 - SOUNDNESS_SHARE));
        let notebook = Notebook::new(
            solver,
            &composition,
            &soundness.line,
            effort.budget(1.0 - SOUNDNESS_SHARE),
        );
        let mut check = Self {
            notebook,
            composition,
            soundness,
            variation_faults,
            unneeded: Vec::new(),
            perhaps_unneeded: Vec::new(),
        };
        if check.soundness.is_sound() == Some(true) {
            check.find_unneeded(solver, effort.budget(1.0 - SOUNDNESS_SHARE));
        }
        check
    }

    /// The problem with the piece on `square` in the defender's hand, if the solution can still be played.
    fn problem_without(&self, square: Square) -> Option<Problem> {
        let position = self
            .composition
            .position
            .without(Place::Board(square))?
            .with_spare_pieces_to_defender();
        let problem = Problem::new(&position)?;
        first_invalid_move(&position, &self.soundness.line).is_none().then_some(problem)
    }

    /// A piece is unneeded if, with it in the defender's hand, the same solution has no new fault.
    fn find_unneeded(&mut self, solver: &mut Solver, budget: Budget) {
        let solution = &self.soundness.line;
        let pieces = self.composition.position.pieces();
        let mut undecided: Vec<(Square, Problem)> = pieces
            .filter_map(|(square, _)| Some((square, self.problem_without(square)?)))
            .collect();
        for nodes in ROUND_NODES {
            let budget = Budget { nodes: Some(budget.nodes.unwrap_or(nodes).min(nodes)), ..budget };
            for (square, problem) in std::mem::take(&mut undecided) {
                let without = solver.check(&problem, solution, true, budget);
                let is_worse = without.faults.len() > self.soundness.faults.len()
                    || without.line_is_certain && without.line != *solution;
                match without.is_sound() {
                    Some(true) if !is_worse => self.unneeded.push(square),
                    None if !is_worse => undecided.push((square, problem)),
                    _ => {}
                }
            }
        }
        self.perhaps_unneeded = undecided.into_iter().map(|(square, _)| square).collect();
    }
}
