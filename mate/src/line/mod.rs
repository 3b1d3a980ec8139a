//! From a proof to its answer line: the attacker mates soonest and the defender resists longest.
//!
//! The first proof gives only upper bounds on lengths. The line is therefore read again and
//! again, each time trying harder to shorten the moves on it, until every attempt is refuted.

mod saws;

use std::time::Instant;

use shogi::Move;

use crate::bits::{ATTACKER, DEFENDER};
use crate::board::Step;
use crate::node::{Counting, Edge, MAX_PLIES, NEVER, Node, Outcome, real};
use crate::search::{Finding, Goal};
use crate::{Budget, Problem, Solver, Verdict};

/// Nodes between two reports of progress.
const SLICE: u64 = 1 << 20;
/// The nodes that the first attempt to shorten a move may spend.
const FIRST_EFFORT: u64 = 200;
/// How many equally long defences are followed in search of one that empties the hand.
const MAX_FORKS: usize = 200;

/// A mate with its line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Solution {
    /// Under [`Counting::Game`] it ends in mate; under [`Counting::Composers`], futile
    /// interpositions may remain.
    pub line: Vec<Move>,
    /// Whether both sides' moves are proved best. If not, it is the best proof found in time.
    pub shortest: bool,
}

/// How a long search is going.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// Positions expanded so far.
    pub nodes: u64,
    /// How full the table is, per mille.
    pub fill: u32,
    /// The best line so far; empty until a mate is proved.
    pub line: &'a [Move],
}

/// An attacker's node with the best mate known from it.
#[derive(Clone, Copy)]
struct Attack {
    node: Node,
    check: Step,
    plies: u16,
    /// An attempt to shorten it has failed in this pass.
    settled: bool,
}

/// A line as the attacker's nodes, each with the evasion that led to it.
type Line = Vec<(Option<Step>, Attack)>;

struct Reader<'a, F> {
    solver: &'a mut Solver,
    counting: Counting,
    budget: Budget<'a>,
    start: u64,
    report: F,
    reported: u64,
    best: Vec<Move>,
    /// The nodes for one attempt to shorten.
    effort: u64,
    /// No attempt in this pass has run out of nodes.
    exact: bool,
    /// The drops met in this pass that only bring an earlier position back.
    returning: Vec<(Node, Step)>,
}

impl Solver {
    /// Proves a mate, then shortens it for as long as the budget allows.
    pub fn solve(
        &mut self,
        problem: &Problem,
        counting: Counting,
        budget: Budget,
        report: impl FnMut(Progress),
    ) -> Verdict<Solution> {
        self.solve_from(problem, None, counting, budget, report)
    }

    /// The same, for a mate that starts with the check `first` if that is given.
    pub(crate) fn solve_from(
        &mut self,
        problem: &Problem,
        first: Option<Step>,
        counting: Counting,
        budget: Budget,
        report: impl FnMut(Progress),
    ) -> Verdict<Solution> {
        self.count_as(counting);
        let start = self.nodes();
        let best = Vec::new();
        Reader {
            solver: self,
            counting,
            budget,
            start,
            report,
            reported: start,
            best,
            effort: 0,
            exact: false,
            returning: Vec::new(),
        }
        .solve(problem, first)
    }
}

fn end(line: &Line) -> Node {
    let (_, last) = line.last().expect("a line has a move");
    last.node.after(real(last.check))
}

impl<F: FnMut(Progress)> Reader<'_, F> {
    fn solve(mut self, problem: &Problem, first: Option<Step>) -> Verdict<Solution> {
        let root = Node::root(problem.board);
        let start = first.map_or(root, |check| root.after(real(check)));
        self.solver.unwind_loops(start, self.budget);
        let mut attack = match self.search(start, MAX_PLIES, u64::MAX) {
            (Outcome::Proved { plies, .. }, _) if let Some(check) = first => {
                Attack { node: root, check, plies: plies + 1, settled: true }
            }
            (Outcome::Proved { plies, .. }, Some(edge)) => {
                Attack { node: root, check: edge.step, plies, settled: false }
            }
            (Outcome::Refuted { plies: NEVER, .. }, _) => return Verdict::NoMate,
            _ => return Verdict::Unknown,
        };
        let dismissals = self.solver.dismissals;
        let Some(mut line) = self.read(attack) else { return Verdict::Unknown };
        let shortening = self.budget.shortening.and_then(|time| Instant::now().checked_add(time));
        self.budget.deadline = self.budget.deadline.into_iter().chain(shortening).min();
        let mut shortest = false;
        loop {
            let moves = line.iter().scan(
                None,
                |before: &mut Option<Node>, &(evasion, Attack { node, check, .. })| {
                    let evasion = before.replace(node.after(real(check))).zip(evasion);
                    let evasion =
                        evasion.map(|(before, step)| problem.to_move(&before.board, step));
                    Some(evasion.into_iter().chain([problem.to_move(&node.board, check)]))
                },
            );
            self.best = moves.flatten().collect();
            if shortest || self.is_spent() {
                return Verdict::Mate(Solution { line: self.best, shortest });
            }
            self.effort = self.effort.saturating_mul(4).max(FIRST_EFFORT);
            // From the end backwards, since a shorter ending makes what leads to it shorter too.
            // On copies, for the table's sake: the moves after a changed one would not follow it.
            for &(_, mut later) in line[1..].iter().rev() {
                while self.shorten(&mut later) {}
            }
            self.exact = true;
            if self.solver.dismissals > dismissals {
                self.read_short_cuts(&line);
            }
            while first.is_none() && self.shorten(&mut attack) {}
            // A pass cut short has not tested its defences, so the line before it is the better.
            if let Some(better) =
                self.read(attack).filter(|new| !self.is_spent() || new.len() < line.len())
            {
                (line, shortest) = (better, self.exact);
            }
        }
    }

    fn nodes_left(&self) -> u64 {
        self.budget.nodes.unwrap_or(u64::MAX).saturating_sub(self.solver.nodes() - self.start)
    }

    fn is_spent(&self) -> bool {
        self.nodes_left() == 0 || self.budget.is_cancelled()
    }

    /// Looks for a mate within `plies`. Once the budget is spent it still reads the table.
    fn search(&mut self, root: Node, plies: u16, nodes: u64) -> Finding {
        const GRACE: u64 = 256;
        // A first proof is found sooner without the captures that hand a piece back.
        let strict = plies < MAX_PLIES;
        let goal = Goal {
            root,
            plies,
            strict,
            counting: if strict { self.counting } else { Counting::Game },
        };
        let mut left = nodes.min(self.nodes_left().max(GRACE));
        loop {
            let slice = left.min(SLICE);
            let finding = self.solver.run(&goal, Budget { nodes: Some(slice), ..self.budget });
            left -= slice;
            if self.solver.nodes() - self.reported >= SLICE {
                self.reported = self.solver.nodes();
                (self.report)(Progress {
                    nodes: self.reported - self.start,
                    fill: self.solver.table.fill(),
                    line: &self.best,
                });
            }
            if !matches!(finding.0, Outcome::Open(_)) || left == 0 || self.budget.is_cancelled() {
                return finding;
            }
        }
    }

    fn attack(&mut self, node: Node, plies: u16, nodes: u64) -> Result<Attack, Outcome> {
        match self.search(node, plies, nodes) {
            (Outcome::Proved { plies, .. }, Some(edge)) => {
                Ok(Attack { node, check: edge.step, plies, settled: false })
            }
            (other, _) => Err(other),
        }
    }

    /// Tries to mate two plies sooner.
    fn shorten(&mut self, attack: &mut Attack) -> bool {
        if attack.plies >= 3 {
            let gave_up = Err(Outcome::Open([0; 2]));
            let hopeless = self.effort == 0 || self.is_spent();
            match if hopeless {
                gave_up
            } else {
                self.attack(attack.node, (attack.plies - 2).min(MAX_PLIES - 1), self.effort)
            } {
                Ok(shorter) => {
                    *attack = shorter;
                    return true;
                }
                Err(outcome) => self.exact &= matches!(outcome, Outcome::Refuted { .. }),
            }
        }
        attack.settled = true;
        false
    }

    /// The line from `attack`. The solver is told of the futile drops that reading it brings to light.
    fn read(&mut self, attack: Attack) -> Option<Line> {
        let line = self.best_line(attack);
        self.exact &= !self.solver.dismiss(std::mem::take(&mut self.returning));
        line
    }

    /// Among equally long lines, composers want the least left in hand.
    fn best_line(&mut self, attack: Attack) -> Option<Line> {
        let mut forks = Vec::new();
        let mut line = vec![(None, attack)];
        self.extend(&mut line, &mut forks)?;
        let mut best = line.clone();
        let rank = |line: &Line| (line.len(), u32::MAX - end(line).hand().size());
        for _ in 0..MAX_FORKS {
            let wanted = self.counting == Counting::Composers
                && end(&best).hand().size() > 0
                && !self.is_spent();
            let Some((shared, step, attack)) = forks.pop().filter(|_| wanted) else { break };
            line.truncate(shared);
            line.push((Some(step), attack));
            if self.extend(&mut line, &mut forks).is_some() && rank(&line) > rank(&best) {
                best.clone_from(&line);
            }
        }
        Some(best)
    }

    /// Follows the longest defence to the end, noting its equals in `forks`.
    fn extend(&mut self, line: &mut Line, forks: &mut Vec<(usize, Step, Attack)>) -> Option<()> {
        while line.len() < usize::from(MAX_PLIES) {
            let mut defences = self.longest_defences(line)?.into_iter();
            let Some((step, attack)) = defences.next() else { return Some(()) };
            forks.extend(defences.map(|(step, attack)| (line.len(), step, attack)));
            line.push((Some(step), attack));
        }
        None
    }

    /// The defences that last longest at the end of `line`; none if it is over.
    fn longest_defences(&mut self, line: &Line) -> Option<Vec<(Step, Attack)>> {
        let (node, plies) = (end(line), line[line.len() - 1].1.plies - 1);
        debug_assert_eq!(node.mover, DEFENDER);
        let mut edges = Vec::new();
        node.edges(self.counting, |edge| edges.push(edge));
        let (drops, certain): (Vec<Edge>, Vec<Edge>) =
            edges.into_iter().partition(|edge| edge.cost == 0);
        let mut defences = Vec::new();
        for edge in certain {
            defences.push((edge.step, self.answer(node.after(edge), plies)?));
        }
        let mut longest = self.keep_longest(&mut defences);
        // A drop is futile if, after its capture, the mate takes no longer than the other defences do.
        let mut blocks = Vec::new();
        for edge in drops {
            if self.solver.is_dismissed(node, edge.step)
                || self.is_futile(node.after(edge), longest)
            {
                continue;
            }
            if longest > 0 && self.brings_back(line, edge.step, longest) {
                self.returning.push((node, edge.step));
            } else {
                blocks.push((edge, self.answer(node.after(real(edge.step)), plies)?));
            }
        }
        blocks.sort_by_key(|(_, attack)| attack.plies);
        for (edge, attack) in blocks {
            if attack.plies >= longest.saturating_sub(1)
                && !self.is_futile(node.after(edge), longest)
            {
                defences.push((edge.step, attack));
                longest = self.keep_longest(&mut defences);
            }
        }
        Some(defences)
    }

    /// The mate after a defence, from a position that was mate within `plies` before it.
    fn answer(&mut self, node: Node, plies: u16) -> Option<Attack> {
        debug_assert_eq!(node.mover, ATTACKER);
        // Game lines must get shorter at every move, or they could go round in circles.
        let plies =
            if self.counting == Counting::Game { plies.saturating_sub(1) } else { plies + 1 };
        self.attack(node, plies.min(MAX_PLIES - 1), u64::MAX).ok()
    }

    fn is_futile(&mut self, blocked: Node, plies: u16) -> bool {
        let mut captures = Vec::new();
        blocked.edges(self.counting, |edge| {
            captures.extend((edge.cost == 0).then(|| blocked.after(edge)))
        });
        captures.into_iter().any(|node| self.mates_within(node, plies))
    }

    fn mates_within(&mut self, node: Node, plies: u16) -> bool {
        let (outcome, _) = self.search(node, plies, self.effort.max(FIRST_EFFORT));
        self.exact &= !matches!(outcome, Outcome::Open(_));
        matches!(outcome, Outcome::Proved { .. })
    }

    /// Shortens the longest defences until they hold, drops the rest, and returns their length.
    fn keep_longest(&mut self, defences: &mut Vec<(Step, Attack)>) -> u16 {
        loop {
            let Some(longest) = defences.iter().map(|(_, attack)| attack.plies).max() else {
                return 0;
            };
            match defences.iter_mut().find(|(_, attack)| attack.plies == longest && !attack.settled)
            {
                Some((_, attack)) => _ = self.shorten(attack),
                None => {
                    defences.retain(|(_, attack)| attack.plies == longest);
                    return longest + 1;
                }
            }
        }
    }
}
