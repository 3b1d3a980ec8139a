//! Looking for futile drops along a line with a stretch of it left out.
//!
//! A line may take a detour before a horse's saw (馬鋸). Its own futile drops have been found, but
//! not those of the direct way, which therefore seems the longer. Playing the line's later moves
//! from an earlier position finds them.

use super::reader::{LineReader, MIN_ATTEMPT_NODES};
use super::turn::{Attack, Turn};
use crate::budget::Budget;
use crate::node::{MAX_PLIES, Outcome};

impl LineReader<'_> {
    /// Tries every shortcut between two turns of `line` at which the kings stand on the same
    /// squares.
    pub(super) fn try_shortcuts(&mut self, line: &[Turn]) {
        let kings = |at: usize| line[at].attack.node.board.kings;
        for from in 0..line.len() {
            for to in from + 1..line.len() {
                if kings(from) == kings(to) && !self.is_out_of_budget() {
                    self.try_shortcut(line, from, to);
                }
            }
        }
    }

    /// From the position of turn `from`, plays the moves from turn `to` on, for as long as they are
    /// legal and mate.
    fn try_shortcut(&mut self, line: &[Turn], from: usize, to: usize) {
        let mut shortcut = line[..from].to_vec();
        let mut evasion = line[from].evasion;
        let mut node = line[from].attack.node;
        for at in to..line.len() {
            let check = line[at].attack.check;
            if !node.moves().contains(&check) {
                return;
            }
            let next = node.play(check);
            let nodes = Some(self.attempt_nodes.min(self.nodes_left()));
            self.solver.unwind_loops(next, Budget { nodes, ..self.budget });
            let result = self.search(next, MAX_PLIES, MIN_ATTEMPT_NODES);
            self.is_exact &= result.is_decided();
            let Outcome::Proved { plies, .. } = result.outcome else { return };
            let attack = Attack { node, check, plies: plies + 1, is_settled: true };
            shortcut.push(Turn { evasion, attack });
            // This is called for the futile drops that it notes on the way.
            self.longest_defences(&shortcut);
            evasion = line.get(at + 1).and_then(|turn| turn.evasion);
            match evasion {
                Some(evasion) if next.moves().contains(&evasion) => node = next.play(evasion),
                _ => return,
            }
        }
    }
}
