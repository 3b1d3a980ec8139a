//! The state that the passes share, and the searches that they make.

use shogi::Move;

use super::solution::Progress;
use super::turn::Attack;
use crate::board::BoardMove;
use crate::budget::Budget;
use crate::node::{Counting, MAX_PLIES, Node, Outcome};
use crate::search::{Goal, SearchResult};
use crate::solver::Solver;

const NODES_PER_REPORT: u64 = 1 << 20;
/// What one attempt to shorten a move may spend in the first pass that tries it.
pub(super) const MIN_ATTEMPT_NODES: u64 = 200;
/// What a search may spend once the budget is gone: enough to read a proof back from the table.
const GRACE_NODES: u64 = 256;

/// Reads answer lines out of a solver's table.
pub(super) struct LineReader<'a> {
    pub solver: &'a mut Solver,
    pub counting: Counting,
    pub budget: Budget<'a>,
    /// The best line so far, which progress reports show.
    pub best_moves: Vec<Move>,
    /// What one attempt to shorten a move may spend. It is 0 in the first pass, which tries none.
    pub attempt_nodes: u64,
    /// Whether every search of this pass has been decided, so that its line is proved best.
    pub is_exact: bool,
    /// The drops met in this pass that only bring an earlier position back.
    pub returning_drops: Vec<(Node, BoardMove)>,
    report: &'a mut dyn FnMut(Progress),
    nodes_at_start: u64,
    nodes_at_report: u64,
}

/// The mate that a search of the attacker's `node` found, if it found one.
pub(super) fn attack_in(node: Node, result: SearchResult) -> Option<Attack> {
    let Outcome::Proved { plies, .. } = result.outcome else { return None };
    Some(Attack { node, check: result.best?.mv, plies, is_settled: false })
}

impl<'a> LineReader<'a> {
    pub(super) fn new(
        solver: &'a mut Solver,
        counting: Counting,
        budget: Budget<'a>,
        report: &'a mut dyn FnMut(Progress),
    ) -> Self {
        solver.count_as(counting);
        let nodes = solver.nodes();
        Self {
            solver,
            counting,
            budget,
            best_moves: Vec::new(),
            attempt_nodes: 0,
            is_exact: false,
            returning_drops: Vec::new(),
            report,
            nodes_at_start: nodes,
            nodes_at_report: nodes,
        }
    }

    pub(super) fn nodes_left(&self) -> u64 {
        let spent = self.solver.nodes() - self.nodes_at_start;
        self.budget.nodes.unwrap_or(u64::MAX).saturating_sub(spent)
    }

    pub(super) fn is_out_of_budget(&self) -> bool {
        self.nodes_left() == 0 || self.budget.is_cancelled()
    }

    /// Spends up to `nodes` on looking for a mate within `plies`. `MAX_PLIES` asks for any mate.
    pub(super) fn search(&mut self, root: Node, plies: u16, nodes: u64) -> SearchResult {
        let goal = if plies < MAX_PLIES {
            Goal { root, plies, strict: true, counting: self.counting }
        } else {
            Goal { plies, ..Goal::any_mate(root) }
        };
        let mut left = nodes.min(self.nodes_left().max(GRACE_NODES));
        loop {
            let slice = left.min(NODES_PER_REPORT);
            let result = self.solver.run(&goal, Budget { nodes: Some(slice), ..self.budget });
            left -= slice;
            self.report_if_due();
            if result.is_decided() || left == 0 || self.budget.is_cancelled() {
                return result;
            }
        }
    }

    fn report_if_due(&mut self) {
        let nodes = self.solver.nodes();
        if nodes - self.nodes_at_report >= NODES_PER_REPORT {
            self.nodes_at_report = nodes;
            (self.report)(Progress {
                nodes: nodes - self.nodes_at_start,
                fill: self.solver.table.fill(),
                line: &self.best_moves,
            });
        }
    }

    /// Whether a mate within `plies` is found with the nodes of one attempt.
    pub(super) fn mates_within(&mut self, node: Node, plies: u16) -> bool {
        let result = self.search(node, plies, self.attempt_nodes.max(MIN_ATTEMPT_NODES));
        self.is_exact &= result.is_decided();
        matches!(result.outcome, Outcome::Proved { .. })
    }

    /// Replaces `attack` with one that mates at least two plies sooner, and returns true. If none
    /// is found, it marks `attack` as settled.
    pub(super) fn shorten(&mut self, attack: &mut Attack) -> bool {
        if attack.plies < 3 {
            // Nothing is shorter than a mate in one.
        } else if self.attempt_nodes == 0 || self.is_out_of_budget() {
            self.is_exact = false;
        } else {
            let plies = (attack.plies - 2).min(MAX_PLIES - 1);
            let result = self.search(attack.node, plies, self.attempt_nodes);
            if let Some(shorter) = attack_in(attack.node, result) {
                *attack = shorter;
                return true;
            }
            self.is_exact &= matches!(result.outcome, Outcome::Disproved { .. });
        }
        attack.is_settled = true;
        false
    }
}
