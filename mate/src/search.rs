//! One thread's df-pn search, on a stack of its own so that no problem is too deep.
//!
//! At a node, the mover's number (proof for the attacker, disproof for the defender) is the least
//! of its children's. The opponent's would classically be their sum, which counts a position
//! twice wherever lines rejoin; here it is the largest, plus a share of each of the others.

use crate::bits::*;
use crate::board::{Step, mix};
use crate::cycles::{Cycle, Path};
use crate::hand::Hand;
use crate::node::{Counting, Edge, MAX_PLIES, NEVER, Node, Outcome};
use crate::seeds::{self, Surroundings, UNIT};
use crate::table::{Hints, MAX_NUMBER, Question, Table};

const UNLIMITED: u32 = u32::MAX / 2;
/// Nodes between two looks at the clock and the table's load.
const POLL: u64 = 256;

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
    /// With no limit on its length, futile moves make no difference to a mate.
    pub(crate) fn any_mate(root: Node) -> Self {
        Self { root, plies: MAX_PLIES, strict: false, counting: Counting::Game }
    }
}

/// The root's outcome, with the move that decided it.
pub(crate) type Finding = (Outcome, Option<Edge>);

#[derive(Clone, Copy)]
struct Child {
    edge: Edge,
    key: u64,
    hand: Hand,
    outcome: Outcome,
    /// It is not looked at until the child before it has failed: the two nearly always fail alike.
    waiting: bool,
    /// It has no numbers of its own in the table.
    fresh: bool,
}

struct Frame {
    node: Node,
    plies: u16,
    thresholds: [u32; 2],
    /// Where its children start, and the one being searched.
    first: usize,
    current: usize,
    nodes_at_entry: u64,
    fresh: bool,
    /// While no more than this many fresh nodes have been expanded, the thresholds give way.
    /// Without that, numbers that feed on themselves round a cycle stall the search for ever.
    insists_until: Option<u64>,
}

/// The children of an undecided node, summed up.
struct Choice {
    best: usize,
    second: u32,
    /// What the other children add to the best one's number for the opponent.
    others: u32,
}

pub(crate) struct Search {
    frames: Vec<Frame>,
    children: Vec<Child>,
    path: Path,
    /// Nonzero on helper threads, which vary their guesses so as to work on other lines.
    variation: u64,
    pub nodes: u64,
    /// A position that had come back with more pawns, on the line where a search last gave up.
    pub pawn_loop: Option<Node>,
    fresh_nodes: u64,
    taken_slots: usize,
}

/// What a child that is not the hardest adds to the opponent's number.
#[inline(always)]
fn share(number: u32, mover: usize) -> u32 {
    let base = number.min(UNIT);
    base + ((number - base) >> if mover == ATTACKER { 3 } else { 1 })
}

fn longer(plies: u16, edge: Edge) -> u16 {
    if plies == NEVER { NEVER } else { (plies + u16::from(edge.cost)).min(NEVER - 1) }
}

impl Search {
    pub(crate) fn new(variation: u64, cycle_bytes: usize) -> Self {
        let (frames, children, path) = (Vec::new(), Vec::new(), Path::new(cycle_bytes));
        Self {
            frames,
            children,
            path,
            variation,
            nodes: 0,
            pawn_loop: None,
            fresh_nodes: 0,
            taken_slots: 0,
        }
    }

    pub(crate) fn forget(&mut self) {
        self.path.forget();
    }

    /// Searches until the root is decided, `nodes` are spent, the table is crowded or `stop` says so.
    pub(crate) fn run(
        &mut self,
        table: &Table,
        goal: &Goal,
        nodes: u64,
        stop: impl Fn() -> bool,
    ) -> Finding {
        let (start, mut leaving) = (self.nodes, false);
        self.enter(table, goal, goal.root, goal.plies, [UNLIMITED; 2], true, false);
        loop {
            let (outcome, choice) = self.sum_up(table, goal);
            let frame = self.frames.last_mut().expect("the root is left last");
            if let (Outcome::Open(numbers), false) = (outcome, leaving) {
                let insists = frame.insists_until == Some(self.fresh_nodes);
                let limits = [0, 1].map(|side| {
                    frame.thresholds[side].max(if insists { numbers[side] + 1 } else { 0 })
                });
                if numbers[0] < limits[0] && numbers[1] < limits[1] {
                    let (mover, child) = (frame.node.mover, self.children[choice.best]);
                    // Running a little past the second best saves switching back and forth.
                    let mut thresholds = [0; 2];
                    thresholds[mover] = limits[mover].min(choice.second + choice.second / 4 + 3);
                    thresholds[1 - mover] = limits[1 - mover].saturating_sub(choice.others).max(1);
                    frame.current = choice.best;
                    let (node, plies) =
                        (frame.node.after(child.edge), frame.plies - u16::from(child.edge.cost));
                    self.enter(table, goal, node, plies, thresholds, child.fresh, insists);
                    let spent = self.nodes - start;
                    leaving = spent >= nodes
                        || (spent.is_multiple_of(POLL) && (self.report_load(table) || stop()));
                    if leaving {
                        self.pawn_loop = self.path.pawn_loop().map(|depth| self.frames[depth].node);
                    }
                    continue;
                }
            }
            let decisive = self.children.get(choice.best).map(|child| child.edge);
            self.leave(table, outcome);
            let Some(parent) = self.frames.last() else {
                self.report_load(table);
                return (outcome, decisive);
            };
            let child = &mut self.children[parent.current];
            (child.outcome, child.fresh) = (outcome, false);
        }
    }

    fn report_load(&mut self, table: &Table) -> bool {
        table.is_crowded_after(std::mem::take(&mut self.taken_slots))
    }

    #[allow(clippy::too_many_arguments)]
    #[inline(always)]
    fn enter(
        &mut self,
        table: &Table,
        goal: &Goal,
        node: Node,
        plies: u16,
        thresholds: [u32; 2],
        fresh: bool,
        insists: bool,
    ) {
        self.nodes += 1;
        self.fresh_nodes += u64::from(fresh);
        self.path.push(node.key(), node.hand());
        let (first, insists_until) =
            (self.children.len(), (insists && !fresh).then_some(self.fresh_nodes));
        self.frames.push(Frame {
            node,
            plies,
            thresholds,
            first,
            current: first,
            nodes_at_entry: self.nodes,
            fresh,
            insists_until,
        });
        self.expand(table, goal);
    }

    fn expand(&mut self, table: &Table, goal: &Goal) {
        let Frame { ref node, first, .. } = *self.frames.last().expect("a node was entered");
        let mut previous = None;
        node.edges(goal.counting, |edge| {
            let (key, hand) = node.peek(edge);
            let waiting =
                previous.replace(edge.step).is_some_and(|before| follows(node, before, edge.step));
            self.children.push(Child {
                edge,
                key,
                hand,
                outcome: Outcome::Open([0; 2]),
                waiting,
                fresh: true,
            });
        });
        for child in self.children[first..].iter().filter(|child| !child.waiting) {
            table.touch(child.key);
        }
        let (mut surroundings, defending) = (None, node.mover == DEFENDER);
        for index in first..self.children.len() {
            if !self.children[index].waiting {
                self.judge(table, goal, index, &mut surroundings);
                if defending
                    && matches!(
                        self.children[index].outcome,
                        Outcome::Refuted { cycle: Cycle::NONE, .. }
                    )
                {
                    self.children.truncate(index + 1);
                    break;
                }
            }
        }
    }

    /// Gives a child of the top frame its outcome: from the path, the table, a leaf test or a guess.
    #[inline(always)]
    fn judge(
        &mut self,
        table: &Table,
        goal: &Goal,
        index: usize,
        surroundings: &mut Option<Surroundings>,
    ) {
        let (depth, Child { edge, key, hand, .. }) =
            (self.frames.len() as u16, self.children[index]);
        let frame = self.frames.last_mut().expect("a parent");
        let (node, child) = (&frame.node, &mut self.children[index]);
        let refuted = |plies, cycle| Outcome::Refuted { hand, plies, cycle };
        child.waiting = false;

        let shortest = u16::from(node.mover == DEFENDER && edge.cost > 0);
        // The depth has a limit of its own, since some moves cost nothing.
        let Some(plies) = frame
            .plies
            .checked_sub(edge.cost.into())
            .filter(|&plies| plies >= shortest && depth < NEVER)
        else {
            child.outcome = refuted(shortest, Cycle::NONE);
            return;
        };
        let accepted = if goal.strict { plies } else { NEVER - 1 };
        let hints: Hints = match table.ask(Question { key, hand, depth, plies, accepted }) {
            Ok(outcome) => return child.outcome = outcome,
            Err(hints) => hints,
        };
        let closed = self.path.closed_by(key, hand).map(|cycle| (NEVER, cycle));
        if let Some((plies, cycle)) =
            closed.or_else(|| hints.cyclic.then(|| self.path.find(key, hand, plies))?)
        {
            child.outcome = refuted(plies, cycle);
            return;
        }
        let is_last = plies < 3 && goal.counting == Counting::Game;
        if shortest == 1
            && (is_last || (frame.fresh && !hints.searched))
            && let Some(outcome) = test_leaf(&node.after(edge), is_last)
        {
            if !is_last {
                self.taken_slots += usize::from(table.store(key, hand, depth, 0, outcome));
            }
            child.outcome = outcome;
            return;
        }

        let mut numbers = hints.numbers;
        if !hints.searched {
            let mut guess = match node.mover {
                _ if hints.mates => [1, 4 * UNIT],
                DEFENDER => seeds::after_evasion(&node.board, edge.step),
                _ => surroundings
                    .get_or_insert_with(|| Surroundings::of(&node.board))
                    .after_check(&node.board, edge.step),
            };
            if self.variation != 0 {
                guess[node.mover] += mix(key ^ self.variation) as u32 % (2 * UNIT);
            }
            numbers = [0, 1].map(|side| numbers[side].max(guess[side]));
        }
        (child.outcome, child.fresh) = (Outcome::Open(numbers), !hints.searched);
        if hints.old {
            frame.insists_until = Some(self.fresh_nodes);
        }
    }

    /// The top frame's outcome as its children now stand. If the mover wins, `best` is how.
    #[inline(always)]
    fn sum_up(&mut self, table: &Table, goal: &Goal) -> (Outcome, Choice) {
        let Frame { first, node: Node { mover, .. }, .. } =
            *self.frames.last().expect("a node to sum up");
        let (mut least, mut second, mut best) = (UNLIMITED, UNLIMITED, usize::MAX);
        let (mut hardest, mut shares, mut best_share, mut won, mut previous_failed) =
            (0, 0, 0, false, false);
        for index in first..self.children.len() {
            if self.children[index].waiting {
                if !previous_failed || won {
                    continue;
                }
                self.judge(table, goal, index, &mut None);
            }
            previous_failed = false;
            match self.children[index].outcome {
                Outcome::Open(numbers) => {
                    let (own, other) = (numbers[mover], numbers[1 - mover]);
                    second = second.min(least.max(own));
                    if own < least {
                        (least, best, best_share) = (own, index, share(other, mover));
                    }
                    hardest = hardest.max(other);
                    shares += share(other, mover);
                }
                outcome if matches!(outcome, Outcome::Proved { .. }) == (mover == ATTACKER) => {
                    won = true
                }
                _ => previous_failed = true,
            }
        }
        if won || best == usize::MAX {
            let (outcome, best) = self.conclude(won, goal.counting);
            return (outcome, Choice { best, second, others: 0 });
        }
        let mut numbers = [0; 2];
        numbers[mover] = least;
        numbers[1 - mover] = (hardest + shares - share(hardest, mover)).min(MAX_NUMBER);
        (Outcome::Open(numbers), Choice { best, second, others: shares - best_share })
    }

    /// The result of a top frame that one child wins for the mover, or that all of them lose.
    fn conclude(&self, won: bool, counting: Counting) -> (Outcome, usize) {
        let (depth, frame) =
            (self.frames.len() as u16 - 1, self.frames.last().expect("a decided node"));
        let node = &frame.node;
        let children = self.children.iter().enumerate().skip(frame.first);
        let proofs = children.clone().filter_map(|(index, child)| match child.outcome {
            Outcome::Proved { hand, plies } => {
                Some((longer(plies, child.edge), node.hand_before(child.edge, hand), index))
            }
            _ => None,
        });
        let disproofs = children.filter_map(|(index, child)| match child.outcome {
            Outcome::Refuted { hand, plies, cycle } => {
                Some((longer(plies, child.edge), node.hand_before(child.edge, hand), cycle, index))
            }
            _ => None,
        });
        match (node.mover, won) {
            (ATTACKER, true) => {
                let (plies, hand, index) =
                    proofs.min_by_key(|proof| proof.0).expect("a winning check");
                (Outcome::Proved { hand, plies }, index)
            }
            (ATTACKER, false) => {
                let all = (NEVER, node.all_hands(), Cycle::NONE);
                let (plies, hand, cycle) =
                    disproofs.fold(all, |a, b| (a.0.min(b.0), a.1.intersection(b.1), a.2.and(b.2)));
                (
                    Outcome::Refuted {
                        hand: node.disproof_hand(hand),
                        plies,
                        cycle: cycle.above(depth),
                    },
                    usize::MAX,
                )
            }
            (_, true) => {
                let firmest =
                    disproofs.max_by_key(|&(plies, _, cycle, _)| (cycle.shallowest, plies));
                let (plies, hand, cycle, index) = firmest.expect("a saving evasion");
                // The defender must still hold the piece that he drops.
                let step = self.children[index].edge.step;
                let hand = if step.is_drop() {
                    hand.intersection(node.all_hands().without(step.kind))
                } else if counting == Counting::Composers && node.board.interposes(step) {
                    // It may be only a later drop that gives this move its point.
                    hand.intersection((PAWN..=GOLD).fold(node.all_hands(), |most, kind| {
                        if node.board.hands[DEFENDER].has(kind) { most.without(kind) } else { most }
                    }))
                } else {
                    hand
                };
                (Outcome::Refuted { hand, plies, cycle: cycle.above(depth) }, index)
            }
            (_, false) => {
                let (plies, hand) =
                    proofs.fold((0, Hand::EMPTY), |a, b| (a.0.max(b.0), a.1.union(b.1)));
                (Outcome::Proved { hand: node.proof_hand(hand), plies }, usize::MAX)
            }
        }
    }

    #[inline(always)]
    fn leave(&mut self, table: &Table, outcome: Outcome) {
        let frame = self.frames.last().expect("a node to leave");
        let (key, hand, depth) = (frame.node.key(), frame.node.hand(), self.frames.len() - 1);
        let effort = self.nodes - frame.nodes_at_entry + 1;
        self.taken_slots += usize::from(table.store(key, hand, depth as u16, effort, outcome));
        if let Outcome::Refuted { plies, cycle, .. } = outcome
            && cycle != Cycle::NONE
        {
            self.path.file(key, hand, plies, cycle);
        }
        self.children.truncate(frame.first);
        self.frames.truncate(depth);
        self.path.pop();
    }
}

/// Whether `step` only drops another piece on the same square as the move `before` it. Declined
/// promotions are not delayed so: composed problems turn on them.
#[inline(always)]
fn follows(node: &Node, before: Step, step: Step) -> bool {
    node.mover == DEFENDER && before.is_drop() && before.to == step.to
}

/// Decides an attacker's node that mates in one or has no check, or else fails if `is_last`.
#[inline(always)]
fn test_leaf(node: &Node, is_last: bool) -> Option<Outcome> {
    match node.board.mate_in_one() {
        Ok(step) => {
            let edge = Edge { step, cost: 1 };
            Some(Outcome::Proved {
                hand: node.hand_before(edge, node.after(edge).proof_hand(Hand::EMPTY)),
                plies: 1,
            })
        }
        Err(false) => Some(Outcome::Refuted {
            hand: node.disproof_hand(node.all_hands()),
            plies: NEVER,
            cycle: Cycle::NONE,
        }),
        Err(true) => {
            is_last.then_some(Outcome::Refuted { hand: node.hand(), plies: 3, cycle: Cycle::NONE })
        }
    }
}
