//! The solver: a table, its threads, and the questions that it answers.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::board::BoardMove;
use crate::budget::Budget;
use crate::node::{Counting, Edge, INFINITE_PLIES, MAX_PLIES, Node, Outcome};
use crate::problem::{Mate, Problem};
use crate::search::{Goal, Search, SearchResult};
use crate::table::{Lookup, Query, Table};

/// Nodes searched on one thread before others are started.
const NODES_BEFORE_THREADS: u64 = 20_000;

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
    /// One for each thread.
    pub(crate) searches: Vec<Search>,
    counting: Counting,
    /// How often [`Solver::mark_futile`] has changed the lengths of mates.
    pub(crate) futile_markings: u64,
}

impl Solver {
    /// A solver on one thread, whose memory grows on demand to about `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self::with_threads(bytes, 1)
    }

    /// A solver whose `threads` share a table of about `bytes`. Only hard problems use more than
    /// one.
    pub fn with_threads(bytes: usize, threads: usize) -> Self {
        let threads = threads.max(1);
        let for_cycles = bytes / 8;
        let searches =
            (0..threads as u64).map(|index| Search::new(index, for_cycles / threads)).collect();
        Self {
            table: Table::new(bytes - for_cycles),
            searches,
            counting: Counting::Game,
            futile_markings: 0,
        }
    }

    /// Forgets everything, so that the next search does not depend on earlier ones.
    pub fn clear(&mut self) {
        self.table.clear();
        for search in &mut self.searches {
            search.forget();
        }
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
        self.find_mate(problem, depth.unwrap_or(MAX_PLIES), false, budget)
    }

    /// Looks for a mate of at most `plies`. [`Verdict::NoMate`] means that none is so short.
    pub fn prove_within(&mut self, problem: &Problem, plies: u16, budget: Budget) -> Verdict<Mate> {
        self.find_mate(problem, plies, true, budget)
    }

    fn find_mate(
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
            SearchResult { outcome: Outcome::Proved { plies, .. }, best: Some(edge) } => {
                Verdict::Mate(Mate { first: problem.to_move(&problem.board, edge.mv), plies })
            }
            SearchResult { outcome: Outcome::Disproved { plies, .. }, .. }
                if strict || plies == INFINITE_PLIES =>
            {
                Verdict::NoMate
            }
            _ => Verdict::Unknown,
        }
    }

    /// Sets the way of counting. A change clears the table, whose lengths were counted the other
    /// way.
    pub(crate) fn count_as(&mut self, counting: Counting) {
        if std::mem::replace(&mut self.counting, counting) != counting {
            self.clear();
        }
    }

    /// Whether the defender's `drop` at `node` is known to add nothing to the length of a mate.
    pub(crate) fn is_marked_futile(&self, node: Node, drop: BoardMove) -> bool {
        let (key, hand) = node.key_and_hand_after(Edge { mv: drop, cost: 0 });
        let known = self.table.look_up(Query { key, hand, depth: 0, plies: 0, max_proof_plies: 0 });
        matches!(known, Lookup::Decided(Outcome::Proved { .. }))
    }

    /// Stops counting these drops, each of which only brings back a position that is proved to be
    /// mate. Returns whether any was new, in which case mates may be shorter than they seemed.
    pub(crate) fn mark_futile(&mut self, mut drops: Vec<(Node, BoardMove)>) -> bool {
        /// An effort so great that a full table keeps the entry longest.
        const EFFORT: u64 = 1 << 30;
        drops.retain(|&(node, drop)| !self.is_marked_futile(node, drop));
        if drops.is_empty() {
            return false;
        }
        for &(node, drop) in &drops {
            let (key, hand) = node.key_and_hand_after(Edge { mv: drop, cost: 0 });
            let is_new = self.table.store(key, hand, 0, EFFORT, Outcome::Proved { hand, plies: 0 });
            if self.table.is_crowded_after(is_new.into()) {
                self.table.make_room(|| false);
            }
        }
        self.table.forget_undecided();
        for search in &mut self.searches {
            search.forget();
        }
        self.futile_markings += 1;
        true
    }

    /// Searches until the goal is decided or the budget is spent, making room in the table on the
    /// way.
    pub(crate) fn run(&mut self, goal: &Goal, budget: Budget) -> SearchResult {
        let start = self.nodes();
        loop {
            if self.table.is_crowded_after(0) {
                self.table.make_room(|| budget.is_cancelled());
            }
            let spent = self.nodes() - start;
            let left = budget.nodes.unwrap_or(u64::MAX) - spent;
            let result = match &mut self.searches[..] {
                [only] => only.run(&self.table, goal, left, || budget.is_cancelled()),
                [first, ..] if spent < NODES_BEFORE_THREADS => {
                    first.run(&self.table, goal, left.min(NODES_BEFORE_THREADS), || {
                        budget.is_cancelled()
                    })
                }
                all => run_together(all, &self.table, goal, left, budget),
            };
            let exhausted = budget.nodes.is_some_and(|nodes| self.nodes() - start >= nodes);
            if result.is_decided() || exhausted || budget.is_cancelled() {
                return result;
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
) -> SearchResult {
    let one_finished = AtomicBool::new(false);
    let nodes_each = nodes.div_ceil(searches.len() as u64);
    let run = |search: &mut Search| {
        let result = search
            .run(table, goal, nodes_each, || one_finished.load(Relaxed) || budget.is_cancelled());
        one_finished.store(true, Relaxed);
        result
    };
    std::thread::scope(|scope| {
        let (first, others) = searches.split_first_mut().expect("a thread");
        let others: Vec<_> = others.iter_mut().map(|search| scope.spawn(|| run(search))).collect();
        let own = run(first);
        let mut found =
            others.into_iter().map(|other| other.join().expect("a search does not panic"));
        found.find(SearchResult::is_decided).unwrap_or(own)
    })
}
