//! A problem under examination: its solution, and the faults found so far.
//!
//! Here and in the modules that use it, `at` is an index into the solution: the number of plies
//! before the move in question. It is even for a check and odd for an evasion.

use shogi::Move;

use super::fault::{Fault, FaultKind, Soundness};
use super::prover::Prover;
use crate::board::BoardMove;
use crate::node::Node;

/// Whether a fault makes the problem unsound.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Severity {
    Fatal,
    Blemish,
}

pub(super) struct Examination<'a> {
    pub prover: Prover<'a>,
    pub solution: Vec<BoardMove>,
    /// The node before each move of the solution, and after the last.
    pub nodes: Vec<Node>,
    pub stop_at_fatal_fault: bool,
    pub report: Soundness,
}

impl Examination<'_> {
    pub(super) fn root(&self) -> Node {
        self.nodes[0]
    }

    /// Takes `moves` as the solution, without any futile interpositions at their end.
    pub(super) fn set_solution(&mut self, mut moves: Vec<BoardMove>) {
        self.nodes = self.root().nodes_along(&moves);
        let is_mate = |&at: &usize| self.nodes[at].board.is_composers_mate();
        if let Some(end) = (1..self.nodes.len()).step_by(2).find(is_mate) {
            moves.truncate(end);
            self.nodes.truncate(end + 1);
        }
        self.report.line = self.prover.real_moves(self.root(), &moves);
        self.solution = moves;
    }

    /// The solution's first `at` plies, and then `rest`.
    pub(super) fn branch(&self, at: usize, rest: &[BoardMove]) -> Vec<Move> {
        self.prover.real_moves(self.root(), &[&self.solution[..at], rest].concat())
    }

    /// Reports a fault whose line leaves the solution at `at` and goes on with `rest`. Of like
    /// faults at one move only one is kept: the first longer defence, or else the shortest line.
    pub(super) fn add_fault(
        &mut self,
        kind: FaultKind,
        severity: Severity,
        at: usize,
        rest: &[BoardMove],
    ) {
        let fatal = severity == Severity::Fatal;
        let fault = Fault { kind, fatal, ply: at + 1, line: self.branch(at, rest) };
        let is_alike =
            |old: &&mut Fault| old.kind == kind && old.fatal == fatal && old.ply == fault.ply;
        match self.report.faults.iter_mut().find(is_alike) {
            Some(old) if fault.line.len() < old.line.len() && kind != FaultKind::LongerDefence => {
                *old = fault
            }
            Some(_) => {}
            None => self.report.faults.push(fault),
        }
    }

    /// Reports a branch whose last move could not be decided.
    pub(super) fn add_undecided(&mut self, at: usize, rest: &[BoardMove]) {
        let line = self.branch(at, rest);
        self.report.undecided.push(line);
    }

    pub(super) fn is_unsound(&self) -> bool {
        self.report.is_sound() == Some(false)
    }
}
