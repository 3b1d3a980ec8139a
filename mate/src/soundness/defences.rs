//! The defender's other moves: none may last longer, or as long with nothing left over.

use super::examination::{Examination, Severity};
use super::fault::FaultKind;
use super::prover::{CleanLineRules, OutOfBudget};
use crate::board::BoardMove;

impl Examination<'_> {
    pub(super) fn check_defences(&mut self) {
        for at in (1..self.solution.len()).step_by(2).rev() {
            for evasion in self.nodes[at].moves() {
                if evasion != self.solution[at] && self.check_defence(at, evasion).is_err() {
                    self.add_undecided(at, &[evasion]);
                }
            }
        }
    }

    /// Compares `evasion` with the solution's move at `at`.
    fn check_defence(&mut self, at: usize, evasion: BoardMove) -> Result<(), OutOfBudget> {
        let node = self.nodes[at];
        let next = node.play(evasion);
        // The length of the mate after the solution's own evasion.
        let plies = (self.solution.len() - at - 1) as u16;
        let with_evasion = |rest: &[BoardMove]| [&[evasion], rest].concat();

        let is_shorter = plies >= 3 && self.prover.mates_within(next, plies - 2)?;
        if is_shorter || self.prover.is_futile(node, evasion, plies + 1)? {
            return Ok(());
        }
        if self.prover.mates_within(next, plies)? {
            if let Some(rest) = self.prover.clean_line(next, plies, CleanLineRules::STRICT)? {
                self.add_fault(
                    FaultKind::EqualDefence,
                    Severity::Blemish,
                    at,
                    &with_evasion(&rest),
                );
            }
            return Ok(());
        }
        // By custom, a defence may be two plies longer if it leaves a piece over, since that shows
        // that it is not the solution.
        let is_two_longer = self.prover.mates_within(next, plies + 2)?;
        let clean_line = if is_two_longer {
            self.prover.clean_line(next, plies + 2, CleanLineRules::STRICT)?
        } else {
            None
        };
        let severity =
            if is_two_longer && clean_line.is_none() { Severity::Blemish } else { Severity::Fatal };
        let markings_before = self.prover.futile_markings();
        let rest = match clean_line {
            Some(line) => line,
            None => self.prover.line(next, None, u64::MAX)?.moves,
        };
        // Reading the line may show futile drops in it, which the lengths above had counted.
        if self.prover.futile_markings() != markings_before {
            return self.check_defence(at, evasion);
        }
        let nodes = next.nodes_along(&rest);
        let mut after_checks = nodes.iter().take(usize::from(plies) + 1).skip(1).step_by(2);
        let is_longer_only_by_futile_moves =
            after_checks.any(|node| node.board.is_composers_mate());
        if !is_longer_only_by_futile_moves {
            self.add_fault(FaultKind::LongerDefence, severity, at, &with_evasion(&rest));
        }
        Ok(())
    }
}
