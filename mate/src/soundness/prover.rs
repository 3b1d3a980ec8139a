//! Questions to the solver under one budget, with lengths as composers count them.

use shogi::Move;

use crate::board::BoardMove;
use crate::budget::Budget;
use crate::node::{Counting, INFINITE_PLIES, MAX_PLIES, Node, Outcome};
use crate::problem::Problem;
use crate::returning::{EarlierPositions, after_captures};
use crate::search::Goal;
use crate::solver::{Solver, Verdict};

/// The most that is spent on each evasion when one is sought to show why a check fails.
const MAX_ESCAPE_NODES: u64 = 100_000;

/// The budget ran out before there was an answer.
#[derive(Debug, Clone, Copy)]
pub(super) struct OutOfBudget;

/// A line that ends in mate.
pub(super) struct MatingLine {
    pub moves: Vec<BoardMove>,
    /// Whether both sides' moves are proved best.
    pub is_best_play: bool,
}

/// What is asked of a line that leaves nothing in the attacker's hand.
#[derive(Clone, Copy)]
pub(super) struct CleanLineRules {
    /// By how many plies, in all, the defender may choose shorter defences than the longest.
    pub slack_plies: u16,
    /// Whether the defender must have such a line against every quickest check, not only against
    /// one.
    pub is_forced: bool,
}

impl CleanLineRules {
    pub(super) const STRICT: Self = Self { slack_plies: 0, is_forced: true };
}

pub(super) struct Prover<'a> {
    solver: &'a mut Solver,
    problem: Problem,
    budget: Budget<'a>,
    nodes_at_start: u64,
}

impl<'a> Prover<'a> {
    pub(super) fn new(solver: &'a mut Solver, problem: Problem, budget: Budget<'a>) -> Self {
        solver.count_as(Counting::Composers);
        Self { nodes_at_start: solver.nodes(), solver, problem, budget }
    }

    fn nodes_left(&self) -> u64 {
        let spent = self.solver.nodes() - self.nodes_at_start;
        self.budget.nodes.unwrap_or(u64::MAX).saturating_sub(spent)
    }

    /// What is left of the budget, but no more than `nodes`.
    fn budget_of(&self, nodes: u64) -> Budget<'a> {
        Budget { nodes: Some(nodes.min(self.nodes_left())), ..self.budget }
    }

    pub(super) fn is_out_of_budget(&self) -> bool {
        self.nodes_left() == 0 || self.budget.is_cancelled()
    }

    /// A line from `start`, as moves on the problem's real board.
    pub(super) fn real_moves(&self, start: Node, line: &[BoardMove]) -> Vec<Move> {
        let nodes = start.nodes_along(line);
        nodes.iter().zip(line).map(|(node, &mv)| self.problem.to_move(&node.board, mv)).collect()
    }

    /// `real_moves` on the solver's board, up to the first that is not a legal check or evasion.
    pub(super) fn board_moves(&self, mut node: Node, real_moves: &[Move]) -> Vec<BoardMove> {
        let mut line = Vec::new();
        for &real_move in real_moves {
            let is_same = |&mv: &BoardMove| self.problem.to_move(&node.board, mv) == real_move;
            let Some(mv) = node.moves().into_iter().find(is_same) else { break };
            node = node.play(mv);
            line.push(mv);
        }
        line
    }

    fn prove(&mut self, goal: &Goal, nodes: u64) -> Result<bool, OutOfBudget> {
        if self.is_out_of_budget() {
            return Err(OutOfBudget);
        }
        match self.solver.run(goal, self.budget_of(nodes)).outcome {
            Outcome::Proved { .. } => Ok(true),
            Outcome::Disproved { plies, .. } if goal.strict || plies == INFINITE_PLIES => Ok(false),
            _ => Err(OutOfBudget),
        }
    }

    /// Whether either side's `node` is mate, at any length. It spends at most `nodes`.
    pub(super) fn mates(&mut self, node: Node, nodes: u64) -> Result<bool, OutOfBudget> {
        self.prove(&Goal::any_mate(node), nodes)
    }

    /// Whether a node that is expected to be mate is so. It may spend the whole budget.
    pub(super) fn mates_as_expected(&mut self, node: Node) -> Result<bool, OutOfBudget> {
        self.solver.unwind_loops(node, self.budget_of(u64::MAX));
        self.mates(node, u64::MAX)
    }

    /// Whether a node that is expected to escape is mate after all. The relaxed rules are tried
    /// first, because a disproof is much cheaper under them.
    pub(super) fn mates_unexpectedly(
        &mut self,
        node: Node,
        nodes: u64,
    ) -> Result<bool, OutOfBudget> {
        if let Some(board) = node.board.relaxed()
            && !self.mates(Node { board, ..node }, nodes)?
        {
            return Ok(false);
        }
        self.mates(node, nodes)
    }

    pub(super) fn mates_within(&mut self, node: Node, plies: u16) -> Result<bool, OutOfBudget> {
        let plies = plies.min(MAX_PLIES);
        self.prove(
            &Goal { root: node, plies, strict: true, counting: Counting::Composers },
            u64::MAX,
        )
    }

    /// Whether the attacker's shortest mate takes just `plies`.
    fn mates_in_exactly(&mut self, node: Node, plies: u16) -> Result<bool, OutOfBudget> {
        Ok(self.mates_within(node, plies)? && (plies < 3 || !self.mates_within(node, plies - 2)?))
    }

    /// An evasion after which there is no mate.
    pub(super) fn escape(&mut self, node: Node) -> Option<BoardMove> {
        let escapes = |&evasion: &BoardMove| {
            matches!(self.mates(node.play(evasion), MAX_ESCAPE_NODES), Ok(false))
        };
        node.moves().into_iter().find(escapes)
    }

    /// Stops counting the drops that only bring back a position of a line that is proved to mate.
    pub(super) fn mark_returning_drops(&mut self, line: &[Node]) {
        let mut drops = Vec::new();
        for at in (1..line.len() - 1).step_by(2) {
            let earlier = EarlierPositions(&line[..=at]);
            let plies_left = (line.len() - 2 - at) as u16;
            let mut mated_soon = |node| self.mates_within(node, plies_left).unwrap_or(false);
            for evasion in line[at].moves() {
                if evasion.is_drop() && earlier.brought_back_by(evasion, &mut mated_soon) {
                    drops.push((line[at], evasion));
                }
            }
        }
        self.solver.mark_futile(drops);
    }

    /// A number that changes when drops newly marked as futile may have made mates shorter.
    pub(super) fn futile_markings(&self) -> u64 {
        self.solver.futile_markings
    }

    /// Whether `evasion` changes nothing about a mate that otherwise takes `plies` more.
    pub(super) fn is_futile(
        &mut self,
        node: Node,
        evasion: BoardMove,
        plies: u16,
    ) -> Result<bool, OutOfBudget> {
        if !evasion.is_drop() {
            return Ok(node.board.is_futile_at_end(evasion));
        }
        if self.solver.is_marked_futile(node, evasion) {
            return Ok(true);
        }
        for next in after_captures(node, evasion) {
            if self.mates_within(next, plies)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The line of a mate from an attacker's node, starting with the check `first` if that is
    /// given.
    pub(super) fn line(
        &mut self,
        node: Node,
        first: Option<BoardMove>,
        nodes: u64,
    ) -> Result<MatingLine, OutOfBudget> {
        let problem = self.problem.with_board(node.board);
        match self.solver.solve_from(&problem, first, self.budget_of(nodes)) {
            Verdict::Mate(solution) => Ok(MatingLine {
                moves: self.board_moves(node, &solution.line),
                is_best_play: solution.shortest,
            }),
            _ => Err(OutOfBudget),
        }
    }

    /// A line that leaves nothing in hand and in which the attacker always mates soonest, from an
    /// attacker's node that is mate in just `plies`.
    pub(super) fn clean_line(
        &mut self,
        node: Node,
        plies: u16,
        rules: CleanLineRules,
    ) -> Result<Option<Vec<BoardMove>>, OutOfBudget> {
        let mut found = None;
        for check in node.moves() {
            let next = node.play(check);
            if !self.mates_within(next, plies - 1)? {
                continue;
            }
            match self.clean_defence(next, plies - 1, rules)? {
                Some(rest) => {
                    found.get_or_insert([vec![check], rest].concat());
                    if !rules.is_forced {
                        break;
                    }
                }
                None if rules.is_forced => return Ok(None),
                None => {}
            }
        }
        Ok(found)
    }

    /// A line that leaves nothing in hand, from a defender's node that is mate in `plies`.
    fn clean_defence(
        &mut self,
        node: Node,
        plies: u16,
        rules: CleanLineRules,
    ) -> Result<Option<Vec<BoardMove>>, OutOfBudget> {
        if plies == 0 || node.board.is_composers_mate() {
            return Ok((node.hand().size() == 0 && plies <= rules.slack_plies).then(Vec::new));
        }
        for given_up in (0..=rules.slack_plies.min(plies - 2)).step_by(2) {
            let plies_left = plies - given_up;
            let rules = CleanLineRules { slack_plies: rules.slack_plies - given_up, ..rules };
            for evasion in node.moves() {
                let next = node.play(evasion);
                if self.mates_in_exactly(next, plies_left - 1)?
                    && !self.is_futile(node, evasion, plies_left - 2)?
                    && let Some(rest) = self.clean_line(next, plies_left - 1, rules)?
                {
                    return Ok(Some([vec![evasion], rest].concat()));
                }
            }
        }
        Ok(None)
    }
}
