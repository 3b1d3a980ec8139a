//! Proofs of mate, within a request's budget.

use mate::{Budget, Counting, Mate, Problem, Solver, Verdict};
use shogi::{Move, Position};

use super::request::Request;

const TABLE_BYTES: usize = 32 << 20;
/// So many df-pn nodes take about a fifth as long as one playout of the embedded network.
const NODES_PER_PLAYOUT: f32 = 25.0;
const MIN_NODES: u64 = 5_000;
const MAX_NODES: u64 = 5_000_000;

/// The df-pn solver. A verdict of `Unknown` means that the budget ran out, never that there is no mate.
pub struct Prover {
    solver: Solver,
    /// How many of the embedded network's playouts take as long as one of the judge's.
    playout_cost: f32,
}

impl Prover {
    pub(super) fn new(playout_cost: f32) -> Self {
        Self { solver: Solver::new(TABLE_BYTES), playout_cost }
    }

    pub(super) fn forget(&mut self) {
        self.solver.clear();
    }

    /// The df-pn nodes that one proof may take.
    pub(crate) fn nodes_for(&self, request: Request) -> u64 {
        let nodes = request.playouts() as f32 * self.playout_cost * NODES_PER_PLAYOUT;
        (nodes as u64).clamp(MIN_NODES, MAX_NODES)
    }

    /// The solver's running count of nodes.
    pub(crate) fn nodes_spent(&self) -> u64 {
        self.solver.nodes()
    }

    /// Whether the side to move has a mate.
    pub(crate) fn prove(&mut self, position: &Position, request: Request) -> Verdict<Mate> {
        self.prove_within(position, self.nodes_for(request), request)
    }

    /// Whether the side to move has a mate, given `nodes` in place of the request's usual number.
    pub(crate) fn prove_within(
        &mut self,
        position: &Position,
        nodes: u64,
        request: Request,
    ) -> Verdict<Mate> {
        let Some(problem) = problem_of(position) else { return Verdict::NoMate };
        self.solver.prove(&problem, None, budget(nodes, request))
    }

    /// Whether the side to move is proved to have a mate.
    pub(crate) fn has_mate(&mut self, position: &Position, request: Request) -> bool {
        matches!(self.prove(position, request), Verdict::Mate(_))
    }

    /// The line to the mate, if the side to move is proved to have one.
    pub(crate) fn mate_line(&mut self, position: &Position, request: Request) -> Option<Vec<Move>> {
        let budget = budget(self.nodes_for(request), request);
        match self.solver.solve(&problem_of(position)?, Counting::Game, budget, |_| {}) {
            Verdict::Mate(solution) => Some(solution.line),
            Verdict::NoMate | Verdict::Unknown => None,
        }
    }

    /// The longest line, if the side to move has evasions and each is proved to be mated.
    pub(crate) fn mated_line(
        &mut self,
        position: &Position,
        request: Request,
    ) -> Option<Vec<Move>> {
        let nodes = self.nodes_for(request) / 4;
        let mut longest = None;
        let mut longest_plies = 0;
        for &evasion in position.legal_moves().iter() {
            let Verdict::Mate(mate) = self.prove_within(&position.after(evasion), nodes, request)
            else {
                return None;
            };
            if mate.plies > longest_plies {
                longest = Some(evasion);
                longest_plies = mate.plies;
            }
        }
        let evasion = longest?;
        Some([vec![evasion], self.mate_line(&position.after(evasion), request)?].concat())
    }
}

fn budget(nodes: u64, request: Request<'_>) -> Budget<'_> {
    let control = request.control();
    Budget {
        deadline: control.deadline(1),
        stop: Some(control.stop_flag()),
        ..Budget::nodes(nodes)
    }
}

/// `None` if there is no king to mate, or if a repetition has ended the game.
fn problem_of(position: &Position) -> Option<Problem> {
    if position.fourfold_repetition().is_some() { None } else { Problem::new(position) }
}
