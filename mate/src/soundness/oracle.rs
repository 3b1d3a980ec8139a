//! The solver's answers to a check's questions, with lengths as composers count them.

use shogi::Move;

use super::COUNTING;
use crate::board::Step;
use crate::futile::{Earlier, after_captures};
use crate::node::{MAX_PLIES, NEVER, Node, Outcome, real, steps};
use crate::search::Goal;
use crate::{Budget, Problem, Solver, Verdict};

/// The nodes ran out before there was an answer.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spent;

pub(super) struct Oracle<'a> {
    solver: &'a mut Solver,
    problem: Problem,
    budget: Budget<'a>,
    start: u64,
}

pub(super) fn nodes_along(start: Node, steps: &[Step]) -> Vec<Node> {
    let later = steps.iter().scan(start, |node, &step| {
        *node = node.after(real(step));
        Some(*node)
    });
    [start].into_iter().chain(later).collect()
}

impl<'a> Oracle<'a> {
    pub(super) fn new(solver: &'a mut Solver, problem: Problem, budget: Budget<'a>) -> Self {
        solver.count_as(COUNTING);
        Self { start: solver.nodes(), solver, problem, budget }
    }

    fn allowance(&self, nodes: u64) -> Budget<'a> {
        let left =
            self.budget.nodes.unwrap_or(u64::MAX).saturating_sub(self.solver.nodes() - self.start);
        Budget { nodes: Some(nodes.min(left)), ..self.budget }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.allowance(1).nodes == Some(0) || self.budget.is_cancelled()
    }

    pub(super) fn moves(&self, start: Node, steps: &[Step]) -> Vec<Move> {
        let nodes = nodes_along(start, steps);
        nodes
            .iter()
            .zip(steps)
            .map(|(node, &step)| self.problem.to_move(&node.board, step))
            .collect()
    }

    /// As many of `moves` as are checks and evasions.
    pub(super) fn steps_of(&self, mut node: Node, moves: &[Move]) -> Vec<Step> {
        let find = |&mv: &Move| {
            let step = steps(node)
                .into_iter()
                .find(|&step| self.problem.to_move(&node.board, step) == mv)?;
            node = node.after(real(step));
            Some(step)
        };
        moves.iter().map_while(find).collect()
    }

    fn ask(&mut self, root: Node, within: Option<u16>, nodes: u64) -> Result<Option<u16>, Spent> {
        if self.is_spent() {
            return Err(Spent);
        }
        let goal = match within {
            Some(plies) => {
                Goal { root, plies: plies.min(MAX_PLIES), strict: true, counting: COUNTING }
            }
            None => Goal::any_mate(root),
        };
        match self.solver.run(&goal, self.allowance(nodes)).0 {
            Outcome::Proved { plies, .. } => Ok(Some(plies)),
            Outcome::Refuted { plies, .. } if goal.strict || plies == NEVER => Ok(None),
            _ => Err(Spent),
        }
    }

    /// The length of some mate from either side's node, if there is one.
    pub(super) fn mates(&mut self, node: Node, nodes: u64) -> Result<Option<u16>, Spent> {
        self.ask(node, None, nodes)
    }

    /// Whether a position that should be mate is so, whatever it takes to tell.
    pub(super) fn proves(&mut self, node: Node) -> Result<bool, Spent> {
        self.solver.unwind_loops(node, self.allowance(u64::MAX));
        Ok(self.mates(node, u64::MAX)?.is_some())
    }

    /// Stops counting the drops that only bring back a position of a line that is proved to mate.
    pub(super) fn dismiss_returning_drops(&mut self, line: &[Node]) {
        let mut drops = Vec::new();
        for at in (1..line.len() - 1).step_by(2) {
            let (earlier, left) = (Earlier(&line[..=at]), (line.len() - 2 - at) as u16);
            let mut mated_soon = |node| self.within(node, left).unwrap_or(false);
            for step in steps(line[at]) {
                if step.is_drop() && earlier.brought_back_by(step, &mut mated_soon) {
                    drops.push((line[at], step));
                }
            }
        }
        self.solver.dismiss(drops);
    }

    /// A number that changes when newly dismissed drops may have made mates shorter.
    pub(super) fn dismissals(&self) -> u64 {
        self.solver.dismissals
    }

    /// Whether a check that is expected to fail mates after all.
    pub(super) fn try_mates(&mut self, node: Node, nodes: u64) -> Result<bool, Spent> {
        if let Some(board) = node.board.relaxed()
            && self.mates(Node { board, ..node }, nodes)?.is_none()
        {
            return Ok(false);
        }
        Ok(self.mates(node, nodes)?.is_some())
    }

    pub(super) fn within(&mut self, node: Node, plies: u16) -> Result<bool, Spent> {
        Ok(self.ask(node, Some(plies), u64::MAX)?.is_some())
    }

    /// Whether the attacker's shortest mate takes just `plies`.
    pub(super) fn takes(&mut self, node: Node, plies: u16) -> Result<bool, Spent> {
        Ok(self.within(node, plies)? && (plies < 3 || !self.within(node, plies - 2)?))
    }

    /// An evasion after which there is no mate.
    pub(super) fn escape(&mut self, node: Node) -> Option<Step> {
        steps(node)
            .into_iter()
            .find(|&step| matches!(self.mates(node.after(real(step)), 100_000), Ok(None)))
    }

    /// Whether `evasion` changes nothing about a mate that otherwise takes `plies` more.
    pub(super) fn is_futile(
        &mut self,
        node: Node,
        evasion: Step,
        plies: u16,
    ) -> Result<bool, Spent> {
        if !evasion.is_drop() {
            return Ok(node.board.is_pointless(evasion));
        }
        if self.solver.is_dismissed(node, evasion) {
            return Ok(true);
        }
        for next in after_captures(node, evasion) {
            if self.within(next, plies)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The line of a mate from an attacker's node, and whether it is proved to be the best play.
    pub(super) fn line(
        &mut self,
        node: Node,
        first: Option<Step>,
        nodes: u64,
    ) -> Result<(Vec<Step>, bool), Spent> {
        let problem = self.problem.on(node.board);
        match self.solver.solve_from(&problem, first, COUNTING, self.allowance(nodes), |_| {}) {
            Verdict::Mate(solution) => Ok((self.steps_of(node, &solution.line), solution.shortest)),
            _ => Err(Spent),
        }
    }

    /// A line that leaves nothing in hand, from an attacker's node that is mate in just `plies`.
    /// The attacker mates soonest; the defender may give up `slack` plies. With `forced`, the
    /// defender must have such a line against every quickest mate.
    pub(super) fn clean_line(
        &mut self,
        node: Node,
        plies: u16,
        slack: u16,
        forced: bool,
    ) -> Result<Option<Vec<Step>>, Spent> {
        let mut found = None;
        for check in steps(node) {
            let next = node.after(real(check));
            if self.within(next, plies - 1)? {
                match self.clean_defence(next, plies - 1, slack, forced)? {
                    Some(rest) if forced => found = found.or(Some([vec![check], rest].concat())),
                    Some(rest) => return Ok(Some([vec![check], rest].concat())),
                    None if forced => return Ok(None),
                    None => {}
                }
            }
        }
        Ok(found)
    }

    fn clean_defence(
        &mut self,
        node: Node,
        plies: u16,
        slack: u16,
        forced: bool,
    ) -> Result<Option<Vec<Step>>, Spent> {
        if plies == 0 || node.board.is_over() {
            return Ok((node.hand().size() == 0 && plies <= slack).then(Vec::new));
        }
        for given_up in (0..=slack.min(plies - 2)).step_by(2) {
            for evasion in steps(node) {
                let (next, left) = (node.after(real(evasion)), plies - given_up);
                if self.takes(next, left - 1)?
                    && !self.is_futile(node, evasion, left - 2)?
                    && let Some(rest) = self.clean_line(next, left - 1, slack - given_up, forced)?
                {
                    return Ok(Some([vec![evasion], rest].concat()));
                }
            }
        }
        Ok(None)
    }
}
