//! An answer line while it is being worked out.

use crate::board::BoardMove;
use crate::node::Node;

/// An attacker's node with the best mate known from it.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    pub node: Node,
    pub check: BoardMove,
    pub plies: u16,
    /// No more attempts are made to shorten it in this pass.
    pub is_settled: bool,
}

impl Attack {
    pub(super) fn after_check(&self) -> Node {
        self.node.play(self.check)
    }
}

/// An evasion and the check that answers it. A line is a list of these.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// `None` in a line's first turn.
    pub evasion: Option<BoardMove>,
    pub attack: Attack,
}

/// The last check of a line, which is never empty.
pub(super) fn last_attack(line: &[Turn]) -> &Attack {
    &line.last().expect("a line has a move").attack
}
