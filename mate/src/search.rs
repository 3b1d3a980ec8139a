//! One thread's df-pn search, on a stack of its own so that no problem is too deep.
//!
//! At a node, the mover's number (proof for the attacker, disproof for the defender) is the least
//! of its children's. The opponent's would classically be their sum, which counts a position
//! twice wherever lines rejoin; here it is the largest, plus a share of each of the others.

use crate::bits::*;
use crate::board::{BoardMove, mix};
use crate::cycles::{Cycle, Path, PathDisproof};
use crate::hand::Hand;
use crate::node::{Counting, Edge, INFINITE_PLIES, MAX_PLIES, Node, Outcome};
use crate::numbers::{LEAF_NUMBER, Numbers};
use crate::seeds::{self, Surroundings};
use crate::short::MateInOne;
use crate::table::{Lookup, MAX_NUMBER, Query, Table};

/// A threshold that no number reaches.
const UNLIMITED: u32 = u32::MAX / 2;
/// Nodes between two looks at the clock and at how full the table is.
const NODES_PER_POLL: u64 = 256;

/// What to search for.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub root: Node,
    pub plies: u16,
    /// Whether a proof must fit in `plies`. If not, `plies` only bounds the depth searched, and
    /// a longer proof from the table will do.
    pub strict: bool,
    pub counting: Counting,
}

impl Goal {
    /// A mate of any length. Futile moves cannot change whether there is one, so every move counts.
    pub(crate) fn any_mate(root: Node) -> Self {
        Self { root, plies: MAX_PLIES, strict: false, counting: Counting::Game }
    }
}

/// The result of a search.
#[derive(Clone, Copy)]
pub(crate) struct SearchResult {
    pub outcome: Outcome,
    /// If the side to move wins, the move that does it.
    pub best: Option<Edge>,
}

impl SearchResult {
    pub(crate) fn is_decided(&self) -> bool {
        !matches!(self.outcome, Outcome::Open(_))
    }
}

#[derive(Clone, Copy)]
struct Child {
    edge: Edge,
    key: u64,
    hand: Hand,
    outcome: Outcome,
    /// A delayed interposition. It is not looked at until the drop before it, on the same square,
    /// is proved to lose: the two nearly always lose in the same way.
    is_delayed: bool,
    /// It has no numbers of its own in the table.
    is_new: bool,
}

/// A node to search, and how far to search it.
struct Visit {
    node: Node,
    /// The plies left for the mate.
    plies: u16,
    /// The search goes back to the parent once either number reaches its threshold.
    thresholds: Numbers,
    is_new: bool,
    /// The parent is searching past its own thresholds. See [`Frame::overrun_at`].
    parent_overruns: bool,
}

/// A node on the path from the root.
struct Frame {
    node: Node,
    plies: u16,
    thresholds: Numbers,
    /// The index of its first child in [`Search::children`].
    first_child: usize,
    /// The index of the child being searched.
    current_child: usize,
    nodes_at_entry: u64,
    is_new: bool,
    /// Threshold control. In a cycle a node's numbers include themselves, so they reach any
    /// threshold without any work being done. Where that may be so, the thresholds are ignored
    /// until a new node has been expanded: that is, while [`Search::new_nodes`] has this value.
    overrun_at: Option<u64>,
}

/// What a node's children add up to.
struct Summary {
    outcome: Outcome,
    /// The index of the child that wins for the mover, or else of the most promising one.
    /// `NO_CHILD` if they all lose.
    best: usize,
    /// The mover's number at the second best child.
    second_best: u32,
    /// What the other children add to the opponent's number.
    others: u32,
}

const NO_CHILD: usize = usize::MAX;

/// A proved or disproved child, with its length and hand as they are at the parent.
struct DecidedChild {
    index: usize,
    plies: u16,
    hand: Hand,
    cycle: Cycle,
}

pub(crate) struct Search {
    frames: Vec<Frame>,
    /// The children of every frame, in the frames' order.
    children: Vec<Child>,
    path: Path,
    /// Nonzero on every thread but the first. It varies the guesses, so that threads work on
    /// different lines.
    noise_seed: u64,
    pub nodes: u64,
    /// A position that had come back with more pawns, on the line where a search last gave up.
    pub pawn_loop: Option<Node>,
    /// How many of the expanded nodes had no numbers in the table.
    new_nodes: u64,
    /// Slots taken in the table and not yet reported to it.
    taken_slots: usize,
}

/// What a child that is not the hardest adds to the opponent's number: up to one leaf in full, and
/// of the rest an eighth where the attacker moves, or half where the defender does.
#[inline(always)]
fn share(number: u32, mover: usize) -> u32 {
    let base = number.min(LEAF_NUMBER);
    base + ((number - base) >> if mover == ATTACKER { 3 } else { 1 })
}

/// The length of a mate before `edge`, if it is `plies` after it.
fn plies_before(edge: Edge, plies: u16) -> u16 {
    if plies == INFINITE_PLIES {
        INFINITE_PLIES
    } else {
        (plies + u16::from(edge.cost)).min(INFINITE_PLIES - 1)
    }
}

impl Search {
    pub(crate) fn new(noise_seed: u64, cycle_bytes: usize) -> Self {
        Self {
            frames: Vec::new(),
            children: Vec::new(),
            path: Path::new(cycle_bytes),
            noise_seed,
            nodes: 0,
            pawn_loop: None,
            new_nodes: 0,
            taken_slots: 0,
        }
    }

    /// Forgets the disproofs that depend on a path.
    pub(crate) fn forget(&mut self) {
        self.path.forget();
    }

    /// Searches until the root is decided, `nodes` are spent, the table is crowded or `stop` says
    /// so.
    pub(crate) fn run(
        &mut self,
        table: &Table,
        goal: &Goal,
        nodes: u64,
        stop: impl Fn() -> bool,
    ) -> SearchResult {
        let start = self.nodes;
        let mut is_stopping = false;
        let thresholds = Numbers::new(UNLIMITED, UNLIMITED);
        let root = Visit {
            node: goal.root,
            plies: goal.plies,
            thresholds,
            is_new: true,
            parent_overruns: false,
        };
        self.enter(table, goal, root);
        loop {
            let summary = self.sum_up(table, goal);
            if !is_stopping && let Some(visit) = self.next_visit(&summary) {
                self.enter(table, goal, visit);
                let spent = self.nodes - start;
                is_stopping = spent >= nodes
                    || (spent.is_multiple_of(NODES_PER_POLL)
                        && (self.report_slots(table) || stop()));
                if is_stopping {
                    self.pawn_loop = self.path.pawn_loop().map(|depth| self.frames[depth].node);
                }
                continue;
            }
            let outcome = summary.outcome;
            let best = self.children.get(summary.best).map(|child| child.edge);
            self.leave(table, outcome);
            let Some(parent) = self.frames.last() else {
                self.report_slots(table);
                return SearchResult { outcome, best };
            };
            let child = &mut self.children[parent.current_child];
            child.outcome = outcome;
            child.is_new = false;
        }
    }

    /// The child to search next. `None` if the top frame is decided, or has reached a threshold.
    #[inline(always)]
    fn next_visit(&mut self, summary: &Summary) -> Option<Visit> {
        let Outcome::Open(numbers) = summary.outcome else { return None };
        let frame = self.frames.last_mut().expect("the root is left last");
        let overruns = frame.overrun_at == Some(self.new_nodes);
        let mut limits = frame.thresholds;
        if overruns {
            limits = limits.max(Numbers::new(numbers.proof() + 1, numbers.disproof() + 1));
        }
        if !numbers.are_below(limits) {
            return None;
        }
        let mover = frame.node.mover;
        let mut thresholds = Numbers::NONE;
        // The 1+ε trick: running a little past the second best saves switching back and forth.
        thresholds[mover] = limits[mover].min(summary.second_best + summary.second_best / 4 + 3);
        thresholds[1 - mover] = limits[1 - mover].saturating_sub(summary.others).max(1);
        frame.current_child = summary.best;
        let child = &self.children[summary.best];
        Some(Visit {
            node: frame.node.after(child.edge),
            plies: frame.plies - u16::from(child.edge.cost),
            thresholds,
            is_new: child.is_new,
            parent_overruns: overruns,
        })
    }

    /// Tells the table of the slots taken since the last report. Returns whether it is crowded.
    fn report_slots(&mut self, table: &Table) -> bool {
        table.is_crowded_after(std::mem::take(&mut self.taken_slots))
    }

    /// Pushes a frame for the node, and expands it.
    #[inline(always)]
    fn enter(&mut self, table: &Table, goal: &Goal, visit: Visit) {
        let Visit { node, plies, thresholds, is_new, parent_overruns } = visit;
        self.nodes += 1;
        self.new_nodes += u64::from(is_new);
        self.path.push(node.key(), node.hand());
        let first_child = self.children.len();
        self.frames.push(Frame {
            node,
            plies,
            thresholds,
            first_child,
            current_child: first_child,
            nodes_at_entry: self.nodes,
            is_new,
            overrun_at: (parent_overruns && !is_new).then_some(self.new_nodes),
        });
        self.expand(table, goal);
    }

    /// Lists the top frame's children, and evaluates those that are not delayed.
    fn expand(&mut self, table: &Table, goal: &Goal) {
        let Frame { ref node, first_child, .. } = *self.frames.last().expect("a node was entered");
        let mut previous = None;
        node.edges(goal.counting, |edge| {
            let (key, hand) = node.key_and_hand_after(edge);
            let is_delayed = previous.is_some_and(|before| is_further_drop(node, before, edge.mv));
            previous = Some(edge.mv);
            self.children.push(Child {
                edge,
                key,
                hand,
                outcome: Outcome::Open(Numbers::NONE),
                is_delayed,
                is_new: true,
            });
        });
        for child in self.children[first_child..].iter().filter(|child| !child.is_delayed) {
            table.prefetch(child.key);
        }
        let mut surroundings = None;
        let is_defending = node.mover == DEFENDER;
        for index in first_child..self.children.len() {
            if self.children[index].is_delayed {
                continue;
            }
            self.evaluate_child(table, goal, index, &mut surroundings);
            // One evasion that escapes on every path decides the node.
            if is_defending
                && matches!(
                    self.children[index].outcome,
                    Outcome::Disproved { cycle: Cycle::NONE, .. }
                )
            {
                self.children.truncate(index + 1);
                break;
            }
        }
    }

    /// Gives a child of the top frame its outcome. `surroundings` is worked out for the first check
    /// that needs it, and shared by the others.
    #[inline(always)]
    fn evaluate_child(
        &mut self,
        table: &Table,
        goal: &Goal,
        index: usize,
        surroundings: &mut Option<Surroundings>,
    ) {
        let depth = self.frames.len() as u16;
        let frame = self.frames.last_mut().expect("a parent");
        let node = &frame.node;
        let child = &mut self.children[index];
        let Child { edge, key, hand, .. } = *child;
        let disproved = |plies, cycle| Outcome::Disproved { hand, plies, cycle };
        child.is_delayed = false;

        // 1. The limit on length. After an evasion that counts, the mate takes at least one more
        // ply. The depth has a limit of its own, since some moves cost nothing.
        let is_counted_evasion = node.mover == DEFENDER && edge.cost > 0;
        let min_plies = u16::from(is_counted_evasion);
        if frame.plies < u16::from(edge.cost) + min_plies || depth >= INFINITE_PLIES {
            child.outcome = disproved(min_plies, Cycle::NONE);
            return;
        }
        let plies = frame.plies - u16::from(edge.cost);

        // 2. The table.
        let max_proof_plies = if goal.strict { plies } else { INFINITE_PLIES - 1 };
        let hints = match table.look_up(Query { key, hand, depth, plies, max_proof_plies }) {
            Lookup::Decided(outcome) => {
                child.outcome = outcome;
                return;
            }
            Lookup::Undecided(hints) => hints,
        };

        // 3. A repetition on the current path.
        if let Some(cycle) = self.path.closed_by(key, hand) {
            child.outcome = disproved(INFINITE_PLIES, cycle);
            return;
        }
        if hints.cyclic
            && let Some(disproof) = self.path.find_disproof(key, hand, plies)
        {
            child.outcome = disproved(disproof.plies, disproof.cycle);
            return;
        }

        // 4. A mate in one, or no check at all.
        let is_last = plies < 3 && goal.counting == Counting::Game;
        if is_counted_evasion
            && (is_last || (frame.is_new && !hints.searched))
            && let Some(outcome) = test_leaf(&node.after(edge), is_last)
        {
            if !is_last {
                self.taken_slots += usize::from(table.store(key, hand, depth, 0, outcome));
            }
            child.outcome = outcome;
            return;
        }

        // 5. Its numbers from the table, or else a guess.
        let mut numbers = hints.numbers;
        if !hints.searched {
            let mut guess = if hints.has_longer_mate {
                Numbers::new(1, 4 * LEAF_NUMBER)
            } else if node.mover == DEFENDER {
                seeds::after_evasion(&node.board, edge.mv)
            } else {
                surroundings
                    .get_or_insert_with(|| Surroundings::of(&node.board))
                    .after_check(&node.board, edge.mv)
            };
            if self.noise_seed != 0 {
                guess[node.mover] += mix(key ^ self.noise_seed) as u32 % (2 * LEAF_NUMBER);
            }
            numbers = numbers.max(guess);
        }
        child.outcome = Outcome::Open(numbers);
        child.is_new = !hints.searched;
        if hints.from_shallower {
            frame.overrun_at = Some(self.new_nodes);
        }
    }

    /// Works out the top frame's outcome from its children as they now stand.
    #[inline(always)]
    fn sum_up(&mut self, table: &Table, goal: &Goal) -> Summary {
        let frame = self.frames.last().expect("a node to sum up");
        let mover = frame.node.mover;
        // The mover's numbers.
        let mut best = NO_CHILD;
        let mut least = UNLIMITED;
        let mut second_best = UNLIMITED;
        // The opponent's numbers.
        let mut hardest = 0;
        let mut all_shares = 0;
        let mut best_share = 0;

        let mut mover_wins = false;
        let mut previous_lost = false;
        for index in frame.first_child..self.children.len() {
            if self.children[index].is_delayed {
                if !previous_lost || mover_wins {
                    continue;
                }
                self.evaluate_child(table, goal, index, &mut None);
            }
            previous_lost = false;
            match self.children[index].outcome {
                Outcome::Open(numbers) => {
                    let own = numbers[mover];
                    let opponents = numbers[1 - mover];
                    second_best = second_best.min(least.max(own));
                    if own < least {
                        least = own;
                        best = index;
                        best_share = share(opponents, mover);
                    }
                    hardest = hardest.max(opponents);
                    all_shares += share(opponents, mover);
                }
                Outcome::Proved { .. } if mover == ATTACKER => mover_wins = true,
                Outcome::Disproved { .. } if mover == DEFENDER => mover_wins = true,
                _ => previous_lost = true,
            }
        }
        if mover_wins || best == NO_CHILD {
            return self.conclude(mover_wins, goal.counting);
        }
        let mut numbers = Numbers::NONE;
        numbers[mover] = least;
        numbers[1 - mover] = (hardest + all_shares - share(hardest, mover)).min(MAX_NUMBER);
        Summary {
            outcome: Outcome::Open(numbers),
            best,
            second_best,
            others: all_shares - best_share,
        }
    }

    /// The proof or disproof of a top frame in which one child wins for the mover, or all lose.
    fn conclude(&self, mover_wins: bool, counting: Counting) -> Summary {
        let depth = self.frames.len() as u16 - 1;
        let frame = self.frames.last().expect("a decided node");
        let node = &frame.node;
        let at_parent = |index, edge, plies, hand, cycle| DecidedChild {
            index,
            plies: plies_before(edge, plies),
            hand: node.hand_before(edge, hand),
            cycle,
        };
        let children = self.children.iter().enumerate().skip(frame.first_child);
        let proofs = children.clone().filter_map(|(index, child)| match child.outcome {
            Outcome::Proved { hand, plies } => {
                Some(at_parent(index, child.edge, plies, hand, Cycle::NONE))
            }
            _ => None,
        });
        let disproofs = children.filter_map(|(index, child)| match child.outcome {
            Outcome::Disproved { hand, plies, cycle } => {
                Some(at_parent(index, child.edge, plies, hand, cycle))
            }
            _ => None,
        });
        let mut best = NO_CHILD;
        let outcome = if node.mover == ATTACKER && mover_wins {
            let shortest = proofs.min_by_key(|proof| proof.plies).expect("a winning check");
            best = shortest.index;
            Outcome::Proved { hand: shortest.hand, plies: shortest.plies }
        } else if node.mover == ATTACKER {
            // Every check fails.
            let mut plies = INFINITE_PLIES;
            let mut hand = node.all_hands();
            let mut cycle = Cycle::NONE;
            for disproof in disproofs {
                plies = plies.min(disproof.plies);
                hand = hand.intersection(disproof.hand);
                cycle = cycle.union(disproof.cycle);
            }
            Outcome::Disproved { hand: node.disproof_hand(hand), plies, cycle: cycle.above(depth) }
        } else if mover_wins {
            // The escape that depends least on the path is the most useful to store.
            let escape = disproofs
                .max_by_key(|disproof| (disproof.cycle.shallowest, disproof.plies))
                .expect("a saving evasion");
            best = escape.index;
            let hand = disproof_hand_by(node, self.children[best].edge.mv, escape.hand, counting);
            Outcome::Disproved { hand, plies: escape.plies, cycle: escape.cycle.above(depth) }
        } else {
            // Every evasion is mated.
            let mut plies = 0;
            let mut hand = Hand::EMPTY;
            for proof in proofs {
                plies = plies.max(proof.plies);
                hand = hand.union(proof.hand);
            }
            Outcome::Proved { hand: node.proof_hand(hand), plies }
        };
        Summary { outcome, best, second_best: UNLIMITED, others: 0 }
    }

    /// Stores the top frame's outcome, and pops the frame.
    #[inline(always)]
    fn leave(&mut self, table: &Table, outcome: Outcome) {
        let frame = self.frames.last().expect("a node to leave");
        let key = frame.node.key();
        let hand = frame.node.hand();
        let depth = self.frames.len() - 1;
        let effort = self.nodes - frame.nodes_at_entry + 1;
        self.taken_slots += usize::from(table.store(key, hand, depth as u16, effort, outcome));
        if let Outcome::Disproved { plies, cycle, .. } = outcome
            && cycle != Cycle::NONE
        {
            self.path.store_disproof(key, hand, PathDisproof { plies, cycle });
        }
        self.children.truncate(frame.first_child);
        self.frames.truncate(depth);
        self.path.pop();
    }
}

/// The disproof hand of a defender's node that escapes by `evasion`, after which the disproof hand
/// is `hand`. It must leave the defender every piece that the escape may need.
fn disproof_hand_by(node: &Node, evasion: BoardMove, hand: Hand, counting: Counting) -> Hand {
    if evasion.is_drop() {
        hand.intersection(node.all_hands().without(evasion.kind))
    } else if counting == Counting::Composers && node.board.interposes(evasion) {
        // Without a piece to drop later, this interposition might be futile.
        let held = (PAWN..=GOLD).filter(|&kind| node.board.hands[DEFENDER].has(kind));
        hand.intersection(held.fold(node.all_hands(), Hand::without))
    } else {
        hand
    }
}

/// Whether the defender's move only drops another piece on the same square as the move `before`
/// it. Only such moves are delayed. Declined promotions are not, since composed problems turn on
/// them.
#[inline(always)]
fn is_further_drop(node: &Node, before: BoardMove, mv: BoardMove) -> bool {
    node.mover == DEFENDER && before.is_drop() && before.to == mv.to
}

/// Decides an attacker's node that mates in one or has no check. With `is_last`, no longer mate is
/// allowed, so any other node is decided too.
#[inline(always)]
fn test_leaf(node: &Node, is_last: bool) -> Option<Outcome> {
    match node.board.mate_in_one() {
        MateInOne::Found(mv) => {
            let hand = node.hand_before(Edge::counted(mv), node.play(mv).proof_hand(Hand::EMPTY));
            Some(Outcome::Proved { hand, plies: 1 })
        }
        MateInOne::NoCheck => Some(Outcome::Disproved {
            hand: node.disproof_hand(node.all_hands()),
            plies: INFINITE_PLIES,
            cycle: Cycle::NONE,
        }),
        MateInOne::NotFound if is_last => {
            Some(Outcome::Disproved { hand: node.hand(), plies: 3, cycle: Cycle::NONE })
        }
        MateInOne::NotFound => None,
    }
}
