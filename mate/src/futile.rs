//! Interpositions that composers do not count, as far as the board shows that without a search.

use std::ops::ControlFlow::{Break, Continue};

use crate::bits::*;
use crate::board::{Board, NOWHERE, Step};
use crate::node::{Edge, Node, real, steps};

/// For how many checks after the capture of a dropped piece an earlier position is looked for.
const RETURN_CHECKS: u8 = 1;

impl Board {
    /// Whether `evasion` puts a piece between the king and the checker.
    #[inline(always)]
    pub(crate) fn interposes(&self, evasion: Step) -> bool {
        evasion.kind != KING && self.kind(evasion.to) == 0
    }

    /// Whether `evasion` is an interposition that the checker takes, to leave only more of the kind.
    pub(crate) fn is_pointless(&self, evasion: Step) -> bool {
        if !self.interposes(evasion) {
            return false;
        }
        // A checker that captures comes nearer, so this ends. Another piece capturing is a real move.
        let (checker, blocked) = (self.checkers(DEFENDER), self.after(DEFENDER, evasion));
        let ends = |check: Step| {
            let mut next = blocked.after(ATTACKER, check);
            // A dropped piece is handed back. One from the board was never the defender's to drop.
            if evasion.is_drop() {
                next.hands = self.hands;
            }
            next.is_over()
        };
        let found = blocked.checks(0, |check| {
            let takes = check.to == evasion.to && has(checker, check.from);
            if takes && ends(check) { Break(()) } else { Continue(()) }
        });
        found.is_break()
    }

    /// Whether the defender is mated, pointless interpositions apart.
    pub(crate) fn is_over(&self) -> bool {
        let mut dropped_on = NOWHERE;
        let defence = self.evasions(|evasion| {
            // One kind stands for all that are dropped on a square, unless some might give check.
            let is_like_the_last =
                evasion.is_drop() && evasion.to == dropped_on && self.kings[ATTACKER] == NOWHERE;
            if evasion.is_drop() {
                dropped_on = evasion.to;
            }
            if is_like_the_last || self.is_pointless(evasion) { Continue(()) } else { Break(()) }
        });
        defence.is_continue()
    }
}

/// The defender's node after each capture of the piece that he has dropped, with it handed back.
pub(crate) fn after_captures(node: Node, drop: Step) -> impl Iterator<Item = Node> {
    let blocked = node.after(real(drop));
    let captures = steps(blocked).into_iter().filter(move |check| check.to == drop.to);
    captures.map(move |step| blocked.after(Edge { step, cost: 0 }))
}

/// The positions of a line that mates, up to one in which the defender is to move.
pub(crate) struct Earlier<'a>(pub &'a [Node]);

impl Earlier<'_> {
    /// Whether `drop` is taken and only brings one of them back, with more in the attacker's hand,
    /// as in a horse's saw (馬鋸). The defender can do that only until his hand is empty. After
    /// any other defence on the way, the position must be `mated_soon`.
    pub(crate) fn brought_back_by(
        &self,
        drop: Step,
        mated_soon: &mut impl FnMut(Node) -> bool,
    ) -> bool {
        let now = *self.0.last().expect("the defender's position");
        after_captures(now, drop).any(|next| self.must_return(next, RETURN_CHECKS, mated_soon))
    }

    fn has(&self, node: Node) -> bool {
        self.0.iter().any(|old| old.board.key == node.board.key && node.hand().covers(old.hand()))
    }

    /// Whether some defence leads to an earlier position within `checks`, and the rest to mate.
    fn must_return(
        &self,
        node: Node,
        checks: u8,
        mated_soon: &mut impl FnMut(Node) -> bool,
    ) -> bool {
        if self.has(node) {
            return true;
        }
        let (returning, rest): (Vec<Step>, Vec<Step>) =
            steps(node).into_iter().partition(|&evasion| {
                if evasion.is_drop() {
                    return after_captures(node, evasion).any(|taken| self.has(taken));
                }
                let next = node.after(real(evasion));
                let returns =
                    |check| self.must_return(next.after(real(check)), checks - 1, mated_soon);
                self.has(next) || checks > 0 && steps(next).into_iter().any(returns)
            });
        !returning.is_empty() && rest.into_iter().all(|step| mated_soon(node.after(real(step))))
    }
}
