//! Proving a mate, and then the passes that shorten its line.

use std::time::Instant;

use shogi::Move;

use super::reader::{LineReader, MIN_ATTEMPT_NODES, attack_in};
use super::solution::{Progress, Solution};
use super::turn::{Attack, Turn};
use crate::board::BoardMove;
use crate::budget::Budget;
use crate::node::{Counting, INFINITE_PLIES, MAX_PLIES, Node, Outcome};
use crate::problem::Problem;
use crate::solver::{Solver, Verdict};

impl Solver {
    /// Proves a mate, then shortens it for as long as the budget allows.
    pub fn solve(
        &mut self,
        problem: &Problem,
        counting: Counting,
        budget: Budget,
        mut report: impl FnMut(Progress),
    ) -> Verdict<Solution> {
        LineReader::new(self, counting, budget, &mut report).solve(problem, None)
    }

    /// Proves and shortens a mate as composers count it. If `first` is given, the mate must start
    /// with that check.
    pub(crate) fn solve_from(
        &mut self,
        problem: &Problem,
        first: Option<BoardMove>,
        budget: Budget,
    ) -> Verdict<Solution> {
        LineReader::new(self, Counting::Composers, budget, &mut |_| {}).solve(problem, first)
    }
}

/// `line` as moves on the problem's real board.
fn real_moves(problem: &Problem, line: &[Turn]) -> Vec<Move> {
    let mut moves = Vec::new();
    for (index, Turn { evasion, attack }) in line.iter().enumerate() {
        if let Some(evasion) = *evasion {
            moves.push(problem.to_move(&line[index - 1].attack.after_check().board, evasion));
        }
        moves.push(problem.to_move(&attack.node.board, attack.check));
    }
    moves
}

impl LineReader<'_> {
    fn solve(mut self, problem: &Problem, first: Option<BoardMove>) -> Verdict<Solution> {
        let root = Node::root(problem.board);
        let start = root.play_all(first.as_slice());
        self.solver.unwind_loops(start, self.budget);
        let result = self.search(start, MAX_PLIES, u64::MAX);
        let attack = match (result.outcome, first) {
            (Outcome::Disproved { plies: INFINITE_PLIES, .. }, _) => return Verdict::NoMate,
            (Outcome::Proved { plies, .. }, Some(check)) => {
                Some(Attack { node: root, check, plies: plies + 1, is_settled: true })
            }
            _ => attack_in(root, result),
        };
        let Some(mut attack) = attack else { return Verdict::Unknown };
        let markings_before = self.solver.futile_markings;
        let Some(mut line) = self.read(attack) else { return Verdict::Unknown };
        let shortening_ends =
            self.budget.shortening.and_then(|time| Instant::now().checked_add(time));
        self.budget.deadline = self.budget.deadline.into_iter().chain(shortening_ends).min();
        let mut shortest = false;
        loop {
            self.best_moves = real_moves(problem, &line);
            if shortest || self.is_out_of_budget() {
                return Verdict::Mate(Solution { line: self.best_moves, shortest });
            }
            self.attempt_nodes = self.attempt_nodes.saturating_mul(4).max(MIN_ATTEMPT_NODES);
            // From the end backwards, since a shorter ending shortens what leads to it. Only the
            // table keeps these results: `line` must stay playable until it is read again.
            for turn in line[1..].iter().rev() {
                let mut copy = turn.attack;
                while self.shorten(&mut copy) {}
            }
            self.is_exact = true;
            if self.solver.futile_markings > markings_before {
                self.try_shortcuts(&line);
            }
            if first.is_none() {
                while self.shorten(&mut attack) {}
            }
            // A pass that ran out of budget has not tested its defences, so its line is taken only
            // if it is shorter.
            if let Some(new_line) = self.read(attack)
                && (!self.is_out_of_budget() || new_line.len() < line.len())
            {
                line = new_line;
                shortest = self.is_exact;
            }
        }
    }

    /// Reads the line that starts with `attack`, and tells the solver of the futile drops in it.
    fn read(&mut self, attack: Attack) -> Option<Vec<Turn>> {
        let line = self.best_line(attack);
        if self.solver.mark_futile(std::mem::take(&mut self.returning_drops)) {
            self.is_exact = false;
        }
        line
    }
}
