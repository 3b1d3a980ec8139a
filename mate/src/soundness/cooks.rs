//! The attacker's other checks: each must fail, or amount to the solution.

use rustc_hash::FxHashSet;

use super::oracle::{Spent, nodes_along};
use super::{FaultKind, Inquiry};
use crate::bits::{DEFENDER, KING, PROMOTED};
use crate::board::Step;
use crate::node::{Node, real, steps};

/// Every open check gets this many nodes, then four times as many, and so on.
const FIRST_ROUND: u64 = 1000;
/// Once the problem is known to be unsound, further faults are not worth more.
const LAST_ROUND_IF_UNSOUND: u64 = 300_000;
/// The nodes for making a second mate short enough to read.
const LINE_NODES: u64 = 400_000;

/// A check that is not the solution's.
struct Try {
    /// The solution's plies before it leaves the solution.
    plies: usize,
    /// From there, and ending with the check: longer than one move on a detour.
    path: Vec<Step>,
}

fn base(kind: u8) -> u8 {
    if kind > KING { kind - PROMOTED } else { kind }
}

/// The same kinds going to the same squares as in `model`, if that mates from `node` too.
fn replay(node: Node, model: &[Step]) -> Option<Vec<Step>> {
    let Some((first, rest)) = model.split_first() else {
        return node.board.is_over().then(Vec::new);
    };
    let alike = |step: &Step| {
        (step.to, base(step.kind), step.is_drop()) == (first.to, base(first.kind), first.is_drop())
    };
    let mut choices: Vec<Step> = steps(node).into_iter().filter(alike).collect();
    // Trying one way to promote keeps this linear.
    choices.sort_by_key(|step| (step != first, step.kind != first.kind));
    let step = *choices.first()?;
    Some([vec![step], replay(node.after(real(step)), rest)?].concat())
}

/// The direction from one square to another on a line.
fn bearing(from: u8, to: u8) -> Option<(i32, i32)> {
    let [files, ranks] = [|square| square / 9, |square| square % 9]
        .map(|of: fn(i32) -> i32| of(to.into()) - of(from.into()));
    (files == 0 || ranks == 0 || files.abs() == ranks.abs())
        .then_some((files.signum(), ranks.signum()))
}

fn identity(node: &Node) -> (u64, usize) {
    (node.board.key, node.mover)
}

impl Inquiry<'_> {
    /// The blemish, if `check` is the solution's move but for its promotion or its distance.
    fn freedom(&self, plies: usize, check: Step) -> Option<FaultKind> {
        let (node, own) = (self.nodes[plies], self.steps[plies]);
        let king = node.board.kings[DEFENDER];
        let in_line = |origin| {
            bearing(origin, own.to).is_some()
                && bearing(origin, own.to) == bearing(origin, check.to)
        };
        match (own.from, base(own.kind)) == (check.from, base(check.kind)) {
            true if own.to == check.to => Some(FaultKind::FreePromotion),
            true if in_line(if own.is_drop() { king } else { own.from }) => {
                Some(FaultKind::FreeDistance)
            }
            _ => None,
        }
    }

    /// Where `line`, which leaves the solution after `plies`, comes back to it: its own plies
    /// until then, and the solution's.
    fn rejoins(&self, plies: usize, line: &[Step]) -> Option<(usize, usize)> {
        let (nodes, own) = (nodes_along(self.nodes[plies], line), &self.nodes);
        nodes.iter().enumerate().skip(1).find_map(|(length, node)| {
            let same = own.iter().position(|known| identity(known) == identity(node));
            // A piece may have promoted on the way, or stand further off, to no effect.
            let goes_on_alike = |&at: &usize| {
                (own[at].mover, own[at].board.kings) == (node.mover, node.board.kings)
                    && at < plies + length
                    && replay(*node, &self.steps[at..]).is_some()
            };
            Some((length, same.or_else(|| (plies..=plies + 2).find(goes_on_alike))?))
        })
    }

    /// Judges a check that mates. Returns the positions that it passes on its way back to the solution.
    fn classify(&mut self, Try { plies, path }: &Try) -> Result<Vec<Vec<Step>>, Spent> {
        let (plies, (&check, before)) = (*plies, path.split_last().expect("a check"));
        let freedom = self.freedom(plies, check).filter(|_| before.is_empty());
        if let Some(kind) = freedom
            && let Some(rest) =
                replay(self.nodes[plies].after(real(check)), &self.steps[plies + 1..])
        {
            self.fault(kind, false, plies, &[vec![check], rest].concat());
            return Ok(Vec::new());
        }
        let node = nodes_along(self.nodes[plies], before)[before.len()];
        let line = [before, &self.oracle.line(node, Some(check), LINE_NODES)?.0].concat();
        let (own, left) = (self.steps[plies], self.steps.len() - plies);
        match self.rejoins(plies, &line) {
            Some((length, at)) if plies + length >= at => {
                if plies + length == at {
                    self.fault(freedom.unwrap_or(FaultKind::FreeOrder), false, plies, &line);
                } else if before.is_empty() {
                    let detour = self.branch(plies, &line[..length]);
                    self.found.detours.push(detour);
                }
                return Ok((path.len() + 1..length)
                    .step_by(2)
                    .map(|end| line[..end].to_vec())
                    .collect());
            }
            // It may be the solver's own line that wastes moves.
            Some(_) if !self.found.line_is_certain => {
                let undecided = self.branch(plies, path);
                self.found.undecided.push(undecided);
            }
            // The line may not have the best defence, so its length alone proves nothing.
            _ if before.is_empty()
                && line.len() < left
                && self.oracle.within(node.after(real(check)), left as u16 - 3)? =>
            {
                self.fault(FaultKind::ShorterMate, true, plies, &line)
            }
            // Declining a promotion that the solution takes gains nothing; it only makes the mate longer.
            _ if (own.from, own.to) == (path[0].from, path[0].to) && own.kind > KING => {
                self.fault(FaultKind::FreePromotion, false, plies, &line)
            }
            _ => self.fault(FaultKind::Cook, true, plies, &line),
        }
        Ok(Vec::new())
    }

    /// The checks after `path` that lead to a position not seen yet.
    fn tries(&self, plies: usize, path: &[Step], seen: &mut FxHashSet<(u64, usize)>) -> Vec<Try> {
        let node = nodes_along(self.nodes[plies], path)[path.len()];
        let new = steps(node).into_iter().filter(|&check| {
            seen.insert(identity(&node.after(real(check))))
                || path.is_empty() && check != self.steps[plies]
        });
        new.map(|check| Try { plies, path: [path, &[check]].concat() }).collect()
    }

    pub(super) fn check_attacks(&mut self) {
        if self.steps.len() == 1 {
            return self.check_only_move();
        }
        // Any mate will do on the last move. And past the first, an uncertain line may be a mere variation.
        let end = if self.found.line_is_certain { self.steps.len() - 1 } else { 1 };
        let mut seen = self.nodes.iter().map(identity).collect();
        let mut open: Vec<Try> =
            (0..end).step_by(2).flat_map(|plies| self.tries(plies, &[], &mut seen)).collect();
        let mut nodes = FIRST_ROUND;
        let goes_on = |inquiry: &Self, nodes| {
            !inquiry.oracle.is_spent()
                && !(inquiry.is_refuted() && (inquiry.hasty || nodes > LAST_ROUND_IF_UNSOUND))
        };
        while !open.is_empty() && goes_on(self, nodes) {
            let mut waiting = std::mem::take(&mut open);
            while let Some(attempt) = waiting.pop() {
                let node =
                    nodes_along(self.nodes[attempt.plies], &attempt.path)[attempt.path.len()];
                let mates = if goes_on(self, nodes) {
                    self.oracle.try_mates(node, nodes)
                } else {
                    Err(Spent)
                };
                match mates
                    .and_then(|mates| if mates { self.classify(&attempt) } else { Ok(Vec::new()) })
                {
                    Ok(paths) => waiting.extend(
                        paths.iter().flat_map(|path| self.tries(attempt.plies, path, &mut seen)),
                    ),
                    Err(Spent) => open.push(attempt),
                }
            }
            nodes = nodes.saturating_mul(4);
        }
        let lines: Vec<_> =
            open.iter().map(|attempt| self.branch(attempt.plies, &attempt.path)).collect();
        self.found.undecided.extend(lines);
    }

    /// A mate in one has no move but its last, so there a second mate in one counts.
    fn check_only_move(&mut self) {
        let (root, own) = (self.nodes[0], self.steps[0]);
        for check in steps(root)
            .into_iter()
            .filter(|&check| check != own && root.after(real(check)).board.is_over())
        {
            let kind = self.freedom(0, check).unwrap_or(FaultKind::Cook);
            self.fault(kind, kind == FaultKind::Cook, 0, &[check]);
        }
    }
}
