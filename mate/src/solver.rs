//! The solver: a table, its threads, and the questions that it answers.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::board::Step;
use crate::node::{Counting, Edge, MAX_PLIES, NEVER, Node, Outcome};
use crate::search::{Finding, Goal, Search};
use crate::table::{Question, Table};
use crate::{Budget, Mate, Problem};

/// Nodes searched on one thread before others are started.
const ALONE: u64 = 20_000;

/// The answer to a mate search.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict<T> {
    /// Proved.
    Mate(T),
    /// Disproved.
    NoMate,
    /// The budget ran out, which proves nothing.
    Unknown,
}

/// A df-pn solver. What it learns from one problem it keeps for the next.
pub struct Solver {
    pub(crate) table: Table,
    pub(crate) searches: Vec<Search>,
    counting: Counting,
    /// How often [`Solver::dismiss`] has changed the lengths of mates.
    pub(crate) dismissals: u64,
}

impl Solver {
    /// A solver on one thread, whose memory grows on demand to about `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self::with_threads(bytes, 1)
    }

    /// The same, with `threads` sharing the table on problems that turn out hard.
    pub fn with_threads(bytes: usize, threads: usize) -> Self {
        let (threads, for_cycles) = (threads.max(1), bytes / 8);
        let searches =
            (0..threads as u64).map(|index| Search::new(index, for_cycles / threads)).collect();
        Self {
            table: Table::new(bytes - for_cycles),
            searches,
            counting: Counting::Game,
            dismissals: 0,
        }
    }

    /// Forgets everything, so that the next search does not depend on earlier ones.
    pub fn clear(&mut self) {
        self.table.clear();
        self.searches.iter_mut().for_each(Search::forget);
    }

    /// The positions expanded since it was made.
    pub fn nodes(&self) -> u64 {
        self.searches.iter().map(|search| search.nodes).sum()
    }

    /// Looks for any mate, at most `depth` plies deep if that is given. The proof may still be
    /// longer, where it joins one already known. Failing within a depth is [`Verdict::Unknown`].
    pub fn prove(
        &mut self,
        problem: &Problem,
        depth: Option<u16>,
        budget: Budget,
    ) -> Verdict<Mate> {
        self.ask(problem, depth.unwrap_or(MAX_PLIES), false, budget)
    }

    /// Looks for a mate of at most `plies`. [`Verdict::NoMate`] means that none is so short.
    pub fn prove_within(&mut self, problem: &Problem, plies: u16, budget: Budget) -> Verdict<Mate> {
        self.ask(problem, plies, true, budget)
    }

    fn ask(
        &mut self,
        problem: &Problem,
        plies: u16,
        strict: bool,
        budget: Budget,
    ) -> Verdict<Mate> {
        self.count_as(Counting::Game);
        let goal = Goal {
            root: Node::root(problem.board),
            plies: plies.min(MAX_PLIES),
            strict,
            counting: Counting::Game,
        };
        match self.run(&goal, budget) {
            (Outcome::Proved { plies, .. }, Some(edge)) => {
                Verdict::Mate(Mate { first: problem.to_move(&problem.board, edge.step), plies })
            }
            (Outcome::Refuted { plies, .. }, _) if strict || plies == NEVER => Verdict::NoMate,
            _ => Verdict::Unknown,
        }
    }

    /// Lengths in the table are those of one way of counting.
    pub(crate) fn count_as(&mut self, counting: Counting) {
        if std::mem::replace(&mut self.counting, counting) != counting {
            self.clear();
        }
    }

    /// Whether the defender's `drop` at `node` is known to add nothing to the length of a mate.
    pub(crate) fn is_dismissed(&self, node: Node, drop: Step) -> bool {
        let (key, hand) = node.peek(Edge { step: drop, cost: 0 });
        let known = self.table.ask(Question { key, hand, depth: 0, plies: 0, accepted: 0 });
        matches!(known, Ok(Outcome::Proved { .. }))
    }

    /// Stops counting these drops, each of which only brings back a position that is proved to be
    /// mate. Returns whether that is news, so that mates may now be shorter than they seemed.
    pub(crate) fn dismiss(&mut self, mut drops: Vec<(Node, Step)>) -> bool {
        /// So much that a full table drops the entry last.
        const EFFORT: u64 = 1 << 30;
        drops.retain(|&(node, drop)| !self.is_dismissed(node, drop));
        for &(node, drop) in &drops {
            let (key, hand) = node.peek(Edge { step: drop, cost: 0 });
            let is_new = self.table.store(key, hand, 0, EFFORT, Outcome::Proved { hand, plies: 0 });
            if self.table.is_crowded_after(is_new.into()) {
                self.table.make_room(|| false);
            }
        }
        if !drops.is_empty() {
            self.table.keep_only_verdicts();
            self.searches.iter_mut().for_each(Search::forget);
            self.dismissals += 1;
        }
        !drops.is_empty()
    }

    pub(crate) fn run(&mut self, goal: &Goal, budget: Budget) -> Finding {
        let start = self.nodes();
        loop {
            if self.table.is_crowded_after(0) {
                self.table.make_room(|| budget.is_cancelled());
            }
            let spent = self.nodes() - start;
            let left = budget.nodes.unwrap_or(u64::MAX) - spent;
            let finding = match &mut self.searches[..] {
                [only] => only.run(&self.table, goal, left, || budget.is_cancelled()),
                [first, ..] if spent < ALONE => {
                    first.run(&self.table, goal, left.min(ALONE), || budget.is_cancelled())
                }
                all => run_together(all, &self.table, goal, left, budget),
            };
            let exhausted = budget.nodes.is_some_and(|nodes| self.nodes() - start >= nodes);
            if !matches!(finding.0, Outcome::Open(_)) || exhausted || budget.is_cancelled() {
                return finding;
            }
        }
    }
}

/// Every thread searches from the root; they help each other through the table.
fn run_together(
    searches: &mut [Search],
    table: &Table,
    goal: &Goal,
    nodes: u64,
    budget: Budget,
) -> Finding {
    let (over, each) = (AtomicBool::new(false), nodes.div_ceil(searches.len() as u64));
    let run = |search: &mut Search| {
        let finding = search.run(table, goal, each, || over.load(Relaxed) || budget.is_cancelled());
        over.store(true, Relaxed);
        finding
    };
    std::thread::scope(|scope| {
        let (first, helpers) = searches.split_first_mut().expect("a thread");
        let helpers: Vec<_> =
            helpers.iter_mut().map(|search| scope.spawn(|| run(search))).collect();
        let own = run(first);
        let mut found =
            helpers.into_iter().map(|helper| helper.join().expect("a search does not panic"));
        found.find(|finding| !matches!(finding.0, Outcome::Open(_))).unwrap_or(own)
    })
}
