//! The steps of checking a problem, in order.

use shogi::Move;

use super::examination::{Examination, Severity};
use super::fault::{FaultKind, Soundness};
use super::prover::{OutOfBudget, Prover};
use crate::board::BoardMove;
use crate::budget::Budget;
use crate::node::Node;
use crate::problem::Problem;
use crate::solver::{Solver, Verdict};

/// How many equally good defences are tried as the solution, when none was given.
const MAX_ALTERNATIVE_SOLUTIONS: usize = 4;

impl Examination<'_> {
    /// Makes a new report, against the line `intended` or, if that is empty, the solver's own.
    fn run(&mut self, intended: &[Move]) {
        self.report = Soundness::default();
        let intended = self.prover.board_moves(self.root(), intended);
        let solved =
            if intended.is_empty() { self.find_solution() } else { self.follow_composer(intended) };
        if solved.is_err() || self.is_unsound() {
            return;
        }
        if self.report.line_is_certain {
            self.check_leftovers();
            if !(self.stop_at_fatal_fault && self.is_unsound()) {
                self.check_defences();
            }
        }
        self.check_attacks();
    }

    fn check_leftovers(&mut self) {
        let last = self.solution.len() - 1;
        if self.nodes[last + 1].hand().size() > 0 {
            self.add_fault(FaultKind::Leftover, Severity::Fatal, last, &[self.solution[last]]);
        }
    }

    /// An equal defence, not yet `tried`, that leaves the solution before its first fatal fault.
    /// The composer may have meant that line, and then the fault is in a variation, where it does
    /// not count.
    fn alternative_solution(&self, tried: &[Vec<Move>]) -> Option<Vec<Move>> {
        let faults = &self.report.faults;
        let first_fatal = faults.iter().filter(|fault| fault.fatal).map(|fault| fault.ply).min()?;
        let equals = faults
            .iter()
            .filter(|fault| fault.kind == FaultKind::EqualDefence && fault.ply < first_fatal);
        equals.map(|fault| &fault.line).find(|line| !tried.contains(line)).cloned()
    }
}

impl Solver {
    /// Checks a problem against the composer's line, as far as `intended` is legal and checks at
    /// every turn. If that is empty, it is checked against the line that the solver finds.
    pub fn check(
        &mut self,
        problem: &Problem,
        intended: &[Move],
        stop_at_fatal_fault: bool,
        budget: Budget,
    ) -> Soundness {
        let mut examination = Examination {
            prover: Prover::new(self, *problem, budget),
            solution: Vec::new(),
            nodes: vec![Node::root(problem.board)],
            stop_at_fatal_fault,
            report: Soundness::default(),
        };
        examination.run(intended);
        if intended.is_empty() {
            let mut tried = vec![examination.report.line.clone()];
            for _ in 0..MAX_ALTERNATIVE_SOLUTIONS {
                let Some(line) = examination.alternative_solution(&tried) else { break };
                examination.run(&line);
                tried.push(line);
            }
        }
        examination.report.faults.sort_by_key(|fault| (!fault.fatal, fault.ply, fault.kind));
        examination.report
    }

    /// Whether there is a mate that starts with the legal check `first`, or with any check if that
    /// is
    /// `None`. `plies` limits its whole length, as composers count it.
    pub fn mates_starting_with(
        &mut self,
        problem: &Problem,
        first: Option<Move>,
        plies: Option<u16>,
        budget: Budget,
    ) -> Verdict<()> {
        let root = Node::root(problem.board);
        let mut prover = Prover::new(self, *problem, budget);
        let played: Vec<BoardMove> = prover.board_moves(root, first.as_slice());
        if first.is_some() && played.is_empty() {
            return Verdict::NoMate;
        }
        let node = root.play_all(&played);
        let mates = match plies {
            Some(plies) => prover.mates_within(node, plies.saturating_sub(played.len() as u16)),
            None => prover.mates(node, u64::MAX),
        };
        match mates {
            Ok(true) => Verdict::Mate(()),
            Ok(false) => Verdict::NoMate,
            Err(OutOfBudget) => Verdict::Unknown,
        }
    }
}
