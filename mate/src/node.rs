//! A node of the AND/OR tree, its moves, and what can be known about it.

use std::ops::ControlFlow::Continue;

use crate::bits::*;
use crate::board::{Board, NOWHERE, Step, mix};
use crate::cycles::Cycle;
use crate::hand::Hand;

/// A length that no mate has.
pub(crate) const NEVER: u16 = (1 << 14) - 1;
/// The deepest that a search goes.
pub(crate) const MAX_PLIES: u16 = 8000;

/// How the length of a mate is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Counting {
    /// Every move counts.
    Game,
    /// As composers count: a dropped piece that is captured at once adds nothing, if the mate
    /// then goes on without the captured piece, or an earlier position comes back. Nor does a
    /// piece that moves in between at the very end, only to be taken by the checker.
    Composers,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    /// The proof and disproof numbers, indexed by the side that would win.
    Open([u32; 2]),
    /// Mate within `plies`, with `hand` or more.
    Proved { hand: Hand, plies: u16 },
    /// No mate in fewer than `plies`, with `hand` or less; with a `cycle`, only on this path.
    Refuted { hand: Hand, plies: u16, cycle: Cycle },
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub board: Board,
    pub mover: usize,
    /// Under [`Counting::Composers`], after a drop against a check: the square of the dropped
    /// piece. Such a node's length includes that drop.
    pub blocked: Option<u8>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub step: Step,
    /// The plies that it adds. 0 marks a drop that may prove futile, and the capture that hands
    /// the piece back; every other answer to that drop costs 2.
    pub cost: u8,
}

/// A move that counts.
pub(crate) fn real(step: Step) -> Edge {
    Edge { step, cost: 1 }
}

/// The checks, or the evasions.
pub(crate) fn steps(node: Node) -> Vec<Step> {
    let mut steps = Vec::new();
    node.edges(Counting::Game, |edge| steps.push(edge.step));
    steps
}

impl Node {
    pub(crate) fn root(board: Board) -> Self {
        Self { board, mover: ATTACKER, blocked: None }
    }

    #[inline(always)]
    pub(crate) fn hand(&self) -> Hand {
        self.board.hands[ATTACKER]
    }

    /// Both hands together: the most that the attacker could hold on this board.
    #[inline(always)]
    pub(crate) fn all_hands(&self) -> Hand {
        self.hand().sum(self.board.hands[DEFENDER])
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        self.board.key ^ self.blocked.map_or(0, blocked_key)
    }

    #[inline(always)]
    pub(crate) fn edges(&self, counting: Counting, mut visit: impl FnMut(Edge)) {
        let _ = if self.mover == DEFENDER {
            self.board.evasions::<()>(|step| {
                if counting == Counting::Game || step.is_drop() || !self.board.is_pointless(step) {
                    visit(Edge {
                        step,
                        cost: u8::from(counting == Counting::Game || !step.is_drop()),
                    });
                }
                Continue(())
            })
        } else {
            self.board.checks(ALL, |step| {
                if self.blocked == Some(step.to) {
                    visit(Edge { step, cost: 0 });
                }
                visit(Edge { step, cost: 1 + u8::from(self.blocked.is_some()) });
                Continue(())
            })
        };
    }

    /// The key and the attacker's hand after `edge`.
    #[inline(always)]
    pub(crate) fn peek(&self, edge: Edge) -> (u64, Hand) {
        let key = self.board.key_after(self.mover, edge.step);
        match (self.mover, edge.cost) {
            (DEFENDER, 0) => (key ^ blocked_key(edge.step.to), self.hand()),
            (DEFENDER, _) | (_, 0) => (key, self.hand()),
            _ => (key, self.board.hand_after(ATTACKER, edge.step)),
        }
    }

    #[inline(always)]
    pub(crate) fn after(&self, edge: Edge) -> Self {
        let mut next = Self {
            board: self.board.after(self.mover, edge.step),
            mover: 1 - self.mover,
            blocked: None,
        };
        if edge.cost == 0 && self.mover == DEFENDER {
            next.blocked = Some(edge.step.to);
        } else if edge.cost == 0 {
            next.board.hands =
                [self.hand(), self.board.hands[DEFENDER].with(self.board.kind(edge.step.to))];
        }
        next
    }

    /// The hand here that becomes `hand` after `edge`.
    #[inline(always)]
    pub(crate) fn hand_before(&self, edge: Edge, hand: Hand) -> Hand {
        match (self.mover, edge.step.from) {
            (DEFENDER, _) => hand,
            (_, NOWHERE) => hand.with(edge.step.kind),
            _ if edge.cost == 0 => hand,
            _ => hand.without(self.board.kind(edge.step.to)),
        }
    }

    /// The proof hand of a defender's node whose every evasion is mated with `needed`. Against a
    /// distant check, the attacker must keep each kind that the defender would otherwise drop.
    pub(crate) fn proof_hand(&self, needed: Hand) -> Hand {
        let board = &self.board;
        if board.gap(DEFENDER, board.checkers(DEFENDER)) == 0 {
            return needed;
        }
        let lacking = (PAWN..=GOLD).filter(|&kind| !board.hands[DEFENDER].has(kind));
        lacking.fold(needed, |hand, kind| hand.with_count_of(kind, self.hand()))
    }

    /// The disproof hand of an attacker's node whose every check fails with `enough`. It has none
    /// of an absent kind that would add a check.
    pub(crate) fn disproof_hand(&self, enough: Hand) -> Hand {
        let (king, empty) = (self.board.kings[DEFENDER], !self.board.occupied());
        let could_check = |kind| attacks(DEFENDER, kind, king, ALL) & empty != 0;
        let new_checks = (PAWN..=GOLD).filter(|&kind| !self.hand().has(kind) && could_check(kind));
        new_checks.fold(enough, |hand, kind| hand.with_count_of(kind, Hand::EMPTY))
    }
}

#[inline(always)]
fn blocked_key(square: u8) -> u64 {
    mix(u64::from(square) << 48 | 1)
}
