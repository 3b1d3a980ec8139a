//! Playing a proved mate out: every move shortens it, and its whole line is shown.

use std::time::Instant;

use mate::{Counting, Mate, Problem, Solver, Verdict};
use shogi::{Move, Position};

use crate::monitor::Monitor;
use crate::node::Proof;
use crate::report::Line;
use crate::score::Score;
use crate::tree::Tree;

/// The df-pn nodes for one attempt at a mate that is already known.
const ATTEMPT_NODES: u64 = 20_000;
/// The most attempts at proving the rest of the last search's mate.
const MAX_ATTEMPTS: usize = 100;

/// The plies that remain of a win that `tree` proved, if `moves` are its first move and a reply.
pub(crate) fn remaining_mate_plies(tree: &Tree, moves: &[Move]) -> Option<u16> {
    let &[our_move, _reply] = moves else { return None };
    match tree.root.children[tree.root.index_of(our_move)?].proof? {
        Proof::ToMoveLoses { plies } => plies.checked_sub(1),
        Proof::ToMoveWins { .. } => None,
    }
}

/// df-pn's work on the root's position, before and after the playouts.
pub(crate) struct RootSolver<'a> {
    pub solver: &'a mut Solver,
    pub position: &'a Position,
    pub monitor: &'a Monitor<'a>,
}

impl RootSolver<'_> {
    /// One attempt at a mate of at most `plies`. If it is found, it is recorded in the tree.
    fn prove_within(&mut self, tree: &mut Tree, plies: u16) -> Verdict<Mate> {
        if !self.monitor.settings.rules.allow_mate(self.position, plies) {
            return Verdict::NoMate;
        }
        let Some(problem) = Problem::new(self.position) else { return Verdict::NoMate };
        let verdict = self.solver.prove_within(&problem, plies, self.monitor.budget(ATTEMPT_NODES));
        if let Verdict::Mate(mate) = verdict {
            tree.prove(&[], mate.into());
        }
        verdict
    }

    /// Looks for the rest of the mate that the last search proved, which has `plies` left. Taking
    /// just any mate at each move could check for ever, which loses.
    pub(crate) fn prove_remaining_mate(&mut self, tree: &mut Tree, plies: u16) {
        for _ in 0..MAX_ATTEMPTS {
            // Half of the move's time is left for an ordinary search, in case it is not found.
            if tree.is_decided(1)
                || self.prove_within(tree, plies) != Verdict::Unknown
                || self.is_half_the_time_gone()
            {
                return;
            }
        }
    }

    fn is_half_the_time_gone(&self) -> bool {
        let Monitor { control, move_number, started, .. } = *self.monitor;
        control.is_stopped()
            || control
                .deadline(move_number)
                .is_some_and(|end| Instant::now() + started.elapsed() >= end)
    }

    /// Spends a little on making a win at the root shorter.
    pub(crate) fn shorten_mate(&mut self, tree: &mut Tree) {
        let Some(Proof::ToMoveWins { mut plies, .. }) = tree.root.proof_from_children() else {
            return;
        };
        while plies >= 3
            && !self.monitor.is_out_of_time()
            && let Verdict::Mate(shorter) = self.prove_within(tree, plies - 2)
        {
            plies = shorter.plies;
        }
    }

    /// Extends a proved line from where the tree ends to the mate.
    pub(crate) fn complete_line(&mut self, line: &mut Line) {
        let (Score::Win(plies) | Score::Loss(plies)) = line.score else { return };
        let plies = usize::from(plies);
        if line.moves.len() >= plies {
            return;
        }
        // The solver must start with the winner to move, where an odd number of plies is left.
        let kept = line.moves.len() - (plies - line.moves.len() + 1) % 2;
        let Some(rest) = self.mating_line(&self.position.after_line(&line.moves[..kept])) else {
            return;
        };
        if kept + rest.len() > plies {
            return;
        }
        if kept > 0 || rest[0] == line.moves[0] {
            line.moves.splice(kept.., rest);
        } else if let Some(defence) = self.longest_defence(line.moves[0])
            && defence.len() < plies
        {
            // The solver's mate starts with another move than the line's own.
            line.moves.splice(1.., defence);
        }
    }

    fn mating_line(&mut self, position: &Position) -> Option<Vec<Move>> {
        let budget = self.monitor.budget(ATTEMPT_NODES);
        match self.solver.solve(&Problem::new(position)?, Counting::Game, budget, |_| {}) {
            Verdict::Mate(solution) => Some(solution.line),
            Verdict::NoMate | Verdict::Unknown => None,
        }
    }

    /// The reply to `winning_move` that lasts longest, followed by its mate. `None` unless a mate
    /// is found for every reply.
    fn longest_defence(&mut self, winning_move: Move) -> Option<Vec<Move>> {
        let position = self.position.after(winning_move);
        let mut defences = Vec::new();
        for &reply in position.legal_moves().iter() {
            let mut defence = vec![reply];
            defence.extend(self.mating_line(&position.after(reply))?);
            defences.push(defence);
        }
        defences.into_iter().max_by_key(Vec::len)
    }
}
