//! A node of the AND/OR tree, its moves, and what can be known about it.

use std::ops::ControlFlow::Continue;

use crate::bits::*;
use crate::board::{Board, BoardMove, NO_SQUARE, mix};
use crate::cycles::Cycle;
use crate::hand::Hand;
use crate::numbers::Numbers;

/// A length that no mate has.
pub(crate) const INFINITE_PLIES: u16 = (1 << 14) - 1;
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

/// What is known about a node. Each `hand` is the attacker's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    /// Not yet decided.
    Open(Numbers),
    /// Mate within `plies`, with `hand` or more.
    Proved { hand: Hand, plies: u16 },
    /// No mate in fewer than `plies`, with `hand` or less; with a `cycle`, only on this path.
    Disproved { hand: Hand, plies: u16, cycle: Cycle },
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub board: Board,
    /// The side to move: `ATTACKER` at an OR node, `DEFENDER` at an AND node.
    pub mover: usize,
    /// Under [`Counting::Composers`], after a drop against a check: the square of the dropped
    /// piece. Such a node's length includes that drop.
    pub blocked: Option<u8>,
}

/// A move, with what it adds to the length of a mate.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub mv: BoardMove,
    /// In plies, and usually 1. Under [`Counting::Composers`] a dropped interposition costs 0,
    /// since it may prove futile. Capturing it and handing it back costs 0 too; any other answer
    /// costs 2, for itself and the drop.
    pub cost: u8,
}

impl Edge {
    /// A move that adds one ply, as every move does under [`Counting::Game`].
    #[inline(always)]
    pub(crate) fn counted(mv: BoardMove) -> Self {
        Self { mv, cost: 1 }
    }
}

impl Node {
    pub(crate) fn root(board: Board) -> Self {
        Self { board, mover: ATTACKER, blocked: None }
    }

    /// The attacker's hand.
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

    /// The attacker's checks, or the defender's evasions.
    pub(crate) fn moves(&self) -> Vec<BoardMove> {
        let mut moves = Vec::new();
        self.edges(Counting::Game, |edge| moves.push(edge.mv));
        moves
    }

    /// The node after a move that counts as one ply.
    #[inline(always)]
    pub(crate) fn play(&self, mv: BoardMove) -> Self {
        self.after(Edge::counted(mv))
    }

    /// The node after all of `moves`.
    pub(crate) fn play_all(self, moves: &[BoardMove]) -> Self {
        moves.iter().fold(self, |node, &mv| node.play(mv))
    }

    /// This node, and the node after each of `moves`.
    pub(crate) fn nodes_along(self, moves: &[BoardMove]) -> Vec<Self> {
        let mut nodes = vec![self];
        for (index, &mv) in moves.iter().enumerate() {
            nodes.push(nodes[index].play(mv));
        }
        nodes
    }

    /// Visits each move with its cost. Under [`Counting::Composers`], capturing a dropped piece is
    /// visited twice: handing the piece back, and keeping it.
    #[inline(always)]
    pub(crate) fn edges(&self, counting: Counting, mut visit: impl FnMut(Edge)) {
        let _ = if self.mover == DEFENDER {
            self.board.evasions::<()>(|mv| {
                if counting == Counting::Game || mv.is_drop() || !self.board.is_futile_at_end(mv) {
                    visit(Edge { mv, cost: u8::from(counting == Counting::Game || !mv.is_drop()) });
                }
                Continue(())
            })
        } else {
            self.board.checks(ALL, |mv| {
                if self.blocked == Some(mv.to) {
                    visit(Edge { mv, cost: 0 });
                }
                visit(Edge { mv, cost: 1 + u8::from(self.blocked.is_some()) });
                Continue(())
            })
        };
    }

    /// The key and the attacker's hand after `edge`.
    #[inline(always)]
    pub(crate) fn key_and_hand_after(&self, edge: Edge) -> (u64, Hand) {
        let key = self.board.key_after(self.mover, edge.mv);
        match (self.mover, edge.cost) {
            (DEFENDER, 0) => (key ^ blocked_key(edge.mv.to), self.hand()),
            (DEFENDER, _) | (_, 0) => (key, self.hand()),
            _ => (key, self.board.hand_after(ATTACKER, edge.mv)),
        }
    }

    #[inline(always)]
    pub(crate) fn after(&self, edge: Edge) -> Self {
        let mut next = Self {
            board: self.board.after(self.mover, edge.mv),
            mover: 1 - self.mover,
            blocked: None,
        };
        if edge.cost == 0 && self.mover == DEFENDER {
            next.blocked = Some(edge.mv.to);
        } else if edge.cost == 0 {
            next.board.hands =
                [self.hand(), self.board.hands[DEFENDER].with(self.board.kind(edge.mv.to))];
        }
        next
    }

    /// The attacker's hand here that would become `hand` after `edge`.
    #[inline(always)]
    pub(crate) fn hand_before(&self, edge: Edge, hand: Hand) -> Hand {
        match (self.mover, edge.mv.from) {
            (DEFENDER, _) => hand,
            (_, NO_SQUARE) => hand.with(edge.mv.kind),
            _ if edge.cost == 0 => hand,
            _ => hand.without(self.board.kind(edge.mv.to)),
        }
    }

    /// The proof hand of a defender's node whose every evasion is mated with `needed`. Against a
    /// distant check, the attacker must keep each kind that the defender would otherwise drop.
    pub(crate) fn proof_hand(&self, needed: Hand) -> Hand {
        let board = &self.board;
        if board.interposition_squares(DEFENDER, board.checkers(DEFENDER)) == 0 {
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
