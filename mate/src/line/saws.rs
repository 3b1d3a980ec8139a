//! Finding the drops that only bring back an earlier position of a line, as in a horse's saw.

use super::{Attack, FIRST_EFFORT, Line, Progress, Reader};
use crate::Budget;
use crate::board::Step;
use crate::futile::Earlier;
use crate::node::{MAX_PLIES, Node, Outcome, real, steps};

/// Every position of a line, before and after each check.
fn positions(line: &Line) -> Vec<Node> {
    line.iter()
        .flat_map(|(_, attack)| [attack.node, attack.node.after(real(attack.check))])
        .collect()
}

impl<F: FnMut(Progress)> Reader<'_, F> {
    /// Whether `drop` only brings back a position of `line`, which otherwise lasts `plies` more.
    pub(super) fn brings_back(&mut self, line: &Line, drop: Step, plies: u16) -> bool {
        Earlier(&positions(line))
            .brought_back_by(drop, &mut |node| self.mates_within(node, plies - 1))
    }

    /// Looks for futile drops in `line` with a stretch of it left out. If it takes a detour before
    /// a saw, the direct way seems the longer until its own futile drops have been found.
    pub(super) fn read_short_cuts(&mut self, line: &Line) {
        for (at, &(evasion, Attack { node, .. })) in line.iter().enumerate() {
            for (later, &(_, resumed)) in line.iter().enumerate().skip(at + 1) {
                if resumed.node.board.kings == node.board.kings && !self.is_spent() {
                    self.replay(line[..at].to_vec(), (evasion, node), &line[later..]);
                }
            }
        }
    }

    /// Goes on from `start`, an evasion and the position after it, with the moves of `model`, for
    /// as long as they are legal and mate.
    fn replay(
        &mut self,
        mut line: Line,
        start: (Option<Step>, Node),
        model: &[(Option<Step>, Attack)],
    ) {
        let (mut evasion, mut node) = start;
        for (index, &(_, Attack { check, .. })) in model.iter().enumerate() {
            if !steps(node).contains(&check) {
                return;
            }
            let (next, nodes) = (node.after(real(check)), Some(self.effort.min(self.nodes_left())));
            self.solver.unwind_loops(next, Budget { nodes, ..self.budget });
            let (outcome, _) = self.search(next, MAX_PLIES, FIRST_EFFORT);
            self.exact &= !matches!(outcome, Outcome::Open(_));
            let Outcome::Proved { plies, .. } = outcome else { return };
            line.push((evasion, Attack { node, check, plies: plies + 1, settled: true }));
            self.longest_defences(&line);
            evasion = model.get(index + 1).and_then(|(evasion, _)| *evasion);
            let Some(step) = evasion.filter(|step| steps(next).contains(step)) else { return };
            node = next.after(real(step));
        }
    }
}
