//! Settling the solution: the composer's line if there is one, or else the solver's.

use super::examination::{Examination, Severity};
use super::fault::FaultKind;
use super::prover::{CleanLineRules, OutOfBudget};
use crate::board::BoardMove;

/// A composer's line empties the hand, and may be two plies shorter than the longest defence.
/// These ways of finding it are tried in order.
const SOLUTION_RULES: [CleanLineRules; 4] = [
    CleanLineRules::STRICT,
    CleanLineRules { slack_plies: 2, is_forced: true },
    CleanLineRules { slack_plies: 0, is_forced: false },
    CleanLineRules { slack_plies: 2, is_forced: false },
];

impl Examination<'_> {
    /// Reports that there is no mate at `at`. The line shows `check` failing, if there is one.
    fn add_no_mate(&mut self, at: usize, check: Option<BoardMove>) {
        let escape = check.and_then(|check| self.prover.escape(self.nodes[at].play(check)));
        let line: Vec<BoardMove> = check.into_iter().chain(escape).collect();
        self.add_fault(FaultKind::NoMate, Severity::Fatal, at, &line);
    }

    /// Takes the composer's moves as the solution, and finishes them if they stop short.
    pub(super) fn follow_composer(&mut self, mut moves: Vec<BoardMove>) -> Result<(), OutOfBudget> {
        // The solution must end with a check.
        if moves.len().is_multiple_of(2) {
            moves.pop();
        }
        self.set_solution(moves);
        // From the end, where the proofs are cheap and help those before them.
        for at in (0..self.solution.len()).step_by(2).rev() {
            if !self.prover.mates_as_expected(self.nodes[at + 1])? {
                self.add_no_mate(at, Some(self.solution[at]));
                return Ok(());
            }
        }
        let last = self.solution.len() - 1;
        let mut is_certain = true;
        if !self.nodes[last + 1].board.is_composers_mate() {
            let ending = self.prover.line(self.nodes[last], Some(self.solution[last]), u64::MAX)?;
            is_certain = ending.is_best_play;
            self.set_solution([&self.solution[..last], &ending.moves].concat());
        }
        self.prover.mark_returning_drops(&self.nodes);
        self.report.line_is_certain = is_certain;
        Ok(())
    }

    /// Solves the problem, and takes as its solution the line that a composer would have meant.
    pub(super) fn find_solution(&mut self) -> Result<(), OutOfBudget> {
        let root = self.root();
        if !self.prover.mates_as_expected(root)? {
            self.add_no_mate(0, root.moves().first().copied());
            return Ok(());
        }
        let line = self.prover.line(root, None, u64::MAX)?;
        let plies = line.moves.len() as u16;
        self.set_solution(line.moves);
        if line.is_best_play {
            for rules in SOLUTION_RULES {
                if let Some(moves) = self.prover.clean_line(root, plies, rules)? {
                    self.set_solution(moves);
                    break;
                }
            }
        }
        self.report.line_is_certain = line.is_best_play;
        Ok(())
    }
}
