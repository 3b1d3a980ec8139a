//! Whether a composed problem is sound: one mate, one best defence, and nothing left in hand.

mod cooks;
mod defences;
mod oracle;

use shogi::Move;

use crate::board::Step;
use crate::node::{Counting, Node, real, steps};
use crate::{Budget, Problem, Solver, Verdict};
use oracle::{Oracle, Spent, nodes_along};

const COUNTING: Counting = Counting::Composers;
/// How many equally good defences are tried as the solution, when none was given.
const MOST_RIVALS: usize = 4;

/// What is wrong with a problem.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    schemars::JsonSchema,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(rename = "fault_kind")]
pub enum FaultKind {
    /// 不詰: there is no mate, or none after a move of the composer's.
    NoMate,
    /// 早詰: another check mates sooner.
    ShorterMate,
    /// 余詰: another check mates too.
    Cook,
    /// 駒余り: the attacker has pieces left.
    Leftover,
    /// 変長: another defence lasts longer.
    LongerDefence,
    /// 変同: another defence lasts as long and leaves nothing over.
    EqualDefence,
    /// The move works with and without promotion.
    FreePromotion,
    /// The move works from another distance.
    FreeDistance,
    /// The same moves work in another order.
    FreeOrder,
}

impl FaultKind {
    /// Its name in JSON, such as `no_mate`.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// One fault, with a line that shows it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Which.
    pub kind: FaultKind,
    /// Whether it makes the problem unsound. If not, it is a blemish (キズ).
    pub fatal: bool,
    /// The move, counted from 1, at which `line` leaves the solution.
    pub ply: usize,
    /// From the problem's position.
    pub line: Vec<Move>,
}

/// The result of [`Solver::check`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Soundness {
    /// The solution. Empty if no mate was found.
    pub line: Vec<Move>,
    /// Whether it is the composer's, or is proved to be both sides' best play.
    pub line_is_certain: bool,
    /// Fatal ones first.
    pub faults: Vec<Fault>,
    /// The lines whose last move could not be decided within the budget.
    pub undecided: Vec<Vec<Move>>,
    /// Lines that mate by wasting moves before they come back to the solution, which is no fault.
    pub detours: Vec<Vec<Move>>,
}

impl Soundness {
    /// Either answer is a proof. `None` if the budget ran out first.
    pub fn is_sound(&self) -> Option<bool> {
        if self.faults.iter().any(|fault| fault.fatal) {
            return Some(false);
        }
        (self.line_is_certain && self.undecided.is_empty()).then_some(true)
    }
}

/// A check under way, on the solver's own board.
struct Inquiry<'a> {
    oracle: Oracle<'a>,
    steps: Vec<Step>,
    /// Before each step, and after the last.
    nodes: Vec<Node>,
    /// One fatal fault is all that the caller wants to know of.
    hasty: bool,
    found: Soundness,
}

impl Inquiry<'_> {
    /// The solution's first `plies`, and then `rest`.
    fn branch(&self, plies: usize, rest: &[Step]) -> Vec<Move> {
        self.oracle.moves(self.nodes[0], &[&self.steps[..plies], rest].concat())
    }

    /// Notes the line that leaves the solution after `plies`, unless its like is noted there already.
    fn fault(&mut self, kind: FaultKind, fatal: bool, plies: usize, rest: &[Step]) {
        let fault = Fault { kind, fatal, ply: plies + 1, line: self.branch(plies, rest) };
        match self
            .found
            .faults
            .iter_mut()
            .find(|old| (old.kind, old.fatal, old.ply) == (kind, fatal, fault.ply))
        {
            Some(old) if fault.line.len() < old.line.len() && kind != FaultKind::LongerDefence => {
                *old = fault
            }
            Some(_) => {}
            None => self.found.faults.push(fault),
        }
    }

    fn is_refuted(&self) -> bool {
        self.found.is_sound() == Some(false)
    }

    fn set_line(&mut self, mut steps: Vec<Step>) {
        self.nodes = nodes_along(self.nodes[0], &steps);
        let end = (1..self.nodes.len()).step_by(2).find(|&index| self.nodes[index].board.is_over());
        steps.truncate(end.unwrap_or(steps.len()));
        self.nodes.truncate(steps.len() + 1);
        self.found.line = self.oracle.moves(self.nodes[0], &steps);
        self.steps = steps;
    }

    /// Shows the escape from `check`, which fails after the solution's first `plies`.
    fn no_mate(&mut self, plies: usize, check: Option<Step>) {
        let escape =
            check.and_then(|check| self.oracle.escape(self.nodes[plies].after(real(check))));
        self.fault(
            FaultKind::NoMate,
            true,
            plies,
            &check.into_iter().chain(escape).collect::<Vec<_>>(),
        );
    }

    /// Takes the composer's moves, and finishes them if they stop short.
    fn follow_composer(&mut self, mut steps: Vec<Step>) -> Result<(), Spent> {
        steps.truncate((steps.len() - 1) | 1);
        self.set_line(steps);
        // From the end, where the proofs are cheap and help those before them.
        let mut failing = None;
        for plies in (0..self.steps.len()).step_by(2).rev() {
            if !self.oracle.proves(self.nodes[plies + 1])? {
                failing = Some(plies);
                break;
            }
        }
        if let Some(plies) = failing {
            self.no_mate(plies, Some(self.steps[plies]));
            return Ok(());
        }
        let last = self.steps.len() - 1;
        let mut is_certain = self.nodes[last + 1].board.is_over();
        if !is_certain {
            let ending;
            (ending, is_certain) =
                self.oracle.line(self.nodes[last], Some(self.steps[last]), u64::MAX)?;
            self.set_line([&self.steps[..last], &ending].concat());
        }
        self.oracle.dismiss_returning_drops(&self.nodes);
        self.found.line_is_certain = is_certain;
        Ok(())
    }

    fn find_solution(&mut self) -> Result<(), Spent> {
        let root = self.nodes[0];
        if !self.oracle.proves(root)? {
            self.no_mate(0, steps(root).first().copied());
            return Ok(());
        }
        let (steps, shortest) = self.oracle.line(root, None, u64::MAX)?;
        let plies = steps.len() as u16;
        self.set_line(steps);
        // The composer's line empties the hand, and may be two plies shorter than the longest.
        for (slack, forced) in
            [(0, true), (2, true), (0, false), (2, false)].into_iter().filter(|_| shortest)
        {
            if let Some(steps) = self.oracle.clean_line(root, plies, slack, forced)? {
                self.set_line(steps);
                break;
            }
        }
        self.found.line_is_certain = shortest;
        Ok(())
    }

    fn has_leftover(&self) -> bool {
        self.nodes[self.steps.len()].hand().size() > 0
    }

    fn run(&mut self, intended: Vec<Step>) {
        let solved =
            if intended.is_empty() { self.find_solution() } else { self.follow_composer(intended) };
        if solved.is_err() || self.is_refuted() {
            return;
        }
        if self.found.line_is_certain && self.has_leftover() {
            let last = self.steps.len() - 1;
            self.fault(FaultKind::Leftover, true, last, &[self.steps[last]]);
        }
        if self.found.line_is_certain && !(self.hasty && self.is_refuted()) {
            self.check_defences();
        }
        self.check_attacks();
    }

    /// A defence as good as the line's own that leaves it before its first fatal fault. Faults in
    /// a mere variation do not count, so that one may be the composer's line instead.
    fn rival(&self, tried: &[Vec<Move>]) -> Option<Vec<Move>> {
        let faults = &self.found.faults;
        let first = faults.iter().filter(|fault| fault.fatal).map(|fault| fault.ply).min()?;
        let rivals = faults
            .iter()
            .filter(|fault| fault.kind == FaultKind::EqualDefence && fault.ply < first);
        rivals.map(|fault| fault.line.clone()).find(|line| !tried.contains(line))
    }
}

impl Solver {
    /// Checks a problem against the composer's line, as far as `intended` is legal and checks at
    /// every turn; if it is empty, against the line that the solver finds. With `hasty` it stops
    /// at the first fatal fault.
    pub fn check(
        &mut self,
        problem: &Problem,
        intended: &[Move],
        hasty: bool,
        budget: Budget,
    ) -> Soundness {
        let (root, oracle) = (Node::root(problem.board), Oracle::new(self, *problem, budget));
        let given = oracle.steps_of(root, intended);
        let mut inquiry = Inquiry {
            oracle,
            steps: Vec::new(),
            nodes: vec![root],
            hasty,
            found: Soundness::default(),
        };
        inquiry.run(given);
        let mut tried = vec![inquiry.found.line.clone()];
        while let Some(rival) =
            inquiry.rival(&tried).filter(|_| intended.is_empty() && tried.len() <= MOST_RIVALS)
        {
            inquiry.found = Soundness::default();
            inquiry.run(inquiry.oracle.steps_of(root, &rival));
            tried.push(rival);
        }
        inquiry.found.faults.sort_by_key(|fault| (!fault.fatal, fault.ply, fault.kind));
        inquiry.found
    }

    /// Whether there is a mate after the legal check `first`, or after any check with `None`;
    /// within `plies` in all as composers count them, if that is given.
    pub fn mates_by(
        &mut self,
        problem: &Problem,
        first: Option<Move>,
        plies: Option<u16>,
        budget: Budget,
    ) -> Verdict<()> {
        let (root, mut oracle) = (Node::root(problem.board), Oracle::new(self, *problem, budget));
        let steps = oracle.steps_of(root, first.as_slice());
        if steps.len() < first.as_slice().len() {
            return Verdict::NoMate;
        }
        let node = nodes_along(root, &steps)[steps.len()];
        let mates = match plies {
            Some(plies) => oracle.within(node, plies.saturating_sub(steps.len() as u16)),
            None => oracle.mates(node, u64::MAX).map(|found| found.is_some()),
        };
        mates.map_or(
            Verdict::Unknown,
            |mates| if mates { Verdict::Mate(()) } else { Verdict::NoMate },
        )
    }
}
