//! Drops whose capture only brings back an earlier position, as against a horse's saw (馬鋸).

use crate::board::BoardMove;
use crate::node::{Edge, Node};

/// After a dropped piece is captured, an earlier position must come back within this many checks.
const MAX_CHECKS_TO_RETURN: u8 = 1;

/// The nodes after the defender's `drop` and each check that captures it. The captured piece is
/// handed back to the defender.
pub(crate) fn after_captures(node: Node, drop: BoardMove) -> impl Iterator<Item = Node> {
    let blocked = node.play(drop);
    let captures = blocked.moves().into_iter().filter(move |check| check.to == drop.to);
    captures.map(move |mv| blocked.after(Edge { mv, cost: 0 }))
}

/// The positions of a line that mates, up to one in which the defender is to move.
pub(crate) struct EarlierPositions<'a>(pub &'a [Node]);

impl EarlierPositions<'_> {
    /// Whether `drop` is taken and only brings one of them back, with more in the attacker's hand,
    /// as in a horse's saw (馬鋸). The defender can do that only until the hand is empty. After
    /// any other defence on the way, the position must satisfy `mated_soon`.
    pub(crate) fn brought_back_by(
        &self,
        drop: BoardMove,
        mated_soon: &mut impl FnMut(Node) -> bool,
    ) -> bool {
        let now = *self.0.last().expect("the defender's position");
        after_captures(now, drop)
            .any(|next| self.must_return(next, MAX_CHECKS_TO_RETURN, mated_soon))
    }

    /// Whether `node` repeats the board of one of them, with no worse hand for the attacker.
    fn contains(&self, node: Node) -> bool {
        self.0.iter().any(|old| old.board.key == node.board.key && node.hand().covers(old.hand()))
    }

    /// Whether some evasions lead to an earlier position within `checks`, and all others are
    /// `mated_soon`.
    fn must_return(
        &self,
        node: Node,
        checks: u8,
        mated_soon: &mut impl FnMut(Node) -> bool,
    ) -> bool {
        if self.contains(node) {
            return true;
        }
        let (returning, rest): (Vec<BoardMove>, Vec<BoardMove>) =
            node.moves().into_iter().partition(|&evasion| {
                if evasion.is_drop() {
                    return after_captures(node, evasion).any(|taken| self.contains(taken));
                }
                let next = node.play(evasion);
                let returns = |check| self.must_return(next.play(check), checks - 1, mated_soon);
                self.contains(next) || checks > 0 && next.moves().into_iter().any(returns)
            });
        !returning.is_empty() && rest.into_iter().all(|mv| mated_soon(node.play(mv)))
    }
}
