//! The defender's other moves: none may last longer, or as long with nothing left over.

use super::oracle::{Spent, nodes_along};
use super::{FaultKind, Inquiry};
use crate::board::Step;
use crate::node::{real, steps};

impl Inquiry<'_> {
    fn check_defence(&mut self, plies: usize, evasion: Step) -> Result<(), Spent> {
        let (node, left) = (self.nodes[plies], (self.steps.len() - plies) as u16);
        let next = node.after(real(evasion));
        if left >= 4 && self.oracle.within(next, left - 3)?
            || self.oracle.is_futile(node, evasion, left)?
        {
            return Ok(());
        }
        if self.oracle.within(next, left - 1)? {
            if let Some(rest) = self.oracle.clean_line(next, left - 1, 0, true)? {
                self.fault(
                    FaultKind::EqualDefence,
                    false,
                    plies,
                    &[&[evasion], &rest[..]].concat(),
                );
            }
            return Ok(());
        }
        // Custom lets two plies more pass if a piece is left over, which shows that it is not the solution.
        let is_close = self.oracle.within(next, left + 1)?;
        let clean = if is_close { self.oracle.clean_line(next, left + 1, 0, true)? } else { None };
        let fatal = !is_close || clean.is_some();
        let dismissals = self.oracle.dismissals();
        let rest = match clean {
            Some(line) => line,
            None => self.oracle.line(next, None, u64::MAX)?.0,
        };
        // Reading the line showed futile drops in it, which had been counted.
        if self.oracle.dismissals() != dismissals {
            return self.check_defence(plies, evasion);
        }
        let is_pointless_after = nodes_along(next, &rest)
            .iter()
            .skip(1)
            .step_by(2)
            .take(usize::from(left) / 2)
            .any(|&node| node.board.is_over());
        if !is_pointless_after {
            self.fault(FaultKind::LongerDefence, fatal, plies, &[&[evasion], &rest[..]].concat());
        }
        Ok(())
    }

    pub(super) fn check_defences(&mut self) {
        for plies in (1..self.steps.len()).step_by(2).rev() {
            for evasion in steps(self.nodes[plies]) {
                if evasion != self.steps[plies] && self.check_defence(plies, evasion).is_err() {
                    let line = self.branch(plies, &[evasion]);
                    self.found.undecided.push(line);
                }
            }
        }
    }
}
