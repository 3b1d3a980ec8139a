//! Loops in which the defender gives up a pawn each time round, as against a horse's saw (馬鋸).
//!
//! A proof must follow such a loop until the pawns run out, and df-pn loses its way long before.
//! From the other end it is easy: once the position is proved with all the pawns in the attacker's
//! hand, it takes a single round to prove it with one fewer, and so on.

use crate::bits::{ATTACKER, DEFENDER, PAWN};
use crate::budget::Budget;
use crate::node::{Node, Outcome};
use crate::search::Goal;
use crate::solver::Solver;

/// How many times the search is stopped to see whether its current path is in a loop.
const PATH_SAMPLES: usize = 60;
const NODES_PER_SAMPLE: u64 = 2500;
/// The most that is spent on proving one round of a loop.
const NODES_PER_ROUND: u64 = 150_000;

/// `node` with one of the defender's pawns in the attacker's hand instead.
fn with_a_pawn_more(node: &Node) -> Option<Node> {
    let hands = node.board.hands;
    let mut next = *node;
    next.board.hands = [hands[ATTACKER].with(PAWN), hands[DEFENDER].without(PAWN)];
    hands[DEFENDER].has(PAWN).then_some(next)
}

impl Solver {
    /// Begins the search for any mate from `root`, and unwinds a loop if it is caught in one.
    /// What it learns is left in the table.
    pub(crate) fn unwind_loops(&mut self, root: Node, budget: Budget) {
        let end = self.nodes().saturating_add(budget.nodes.unwrap_or(u64::MAX));
        let attempt = |solver: &mut Self, node, nodes| {
            let nodes = end.saturating_sub(solver.nodes()).min(nodes);
            if nodes == 0 || budget.is_cancelled() {
                return None;
            }
            Some(solver.run(&Goal::any_mate(node), Budget { nodes: Some(nodes), ..budget }).outcome)
        };
        let mut loop_starts = Vec::new();
        for _ in 0..PATH_SAMPLES {
            let Some(Outcome::Open(_)) = attempt(self, root, NODES_PER_SAMPLE) else { return };
            loop_starts.extend(self.searches[0].pawn_loop.take());
        }
        let Some(start) = loop_starts.into_iter().min_by_key(|node| node.hand().size()) else {
            return;
        };
        // Each time round the loop, the numbers were added to themselves, so they are far too high.
        self.table.forget_undecided();
        let rounds: Vec<Node> = std::iter::successors(Some(start), with_a_pawn_more).collect();
        for node in rounds.into_iter().rev() {
            let Some(Outcome::Proved { .. }) = attempt(self, node, NODES_PER_ROUND) else { return };
        }
    }
}
