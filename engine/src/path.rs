//! Naming a node by the way to it, so that nothing holds a reference into the tree.

use shogi::{Move, Position};
use smallvec::SmallVec;

/// From a node to one of its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step {
    index: u16,
    pub mv: Move,
}

impl Step {
    pub(crate) fn new(index: usize, mv: Move) -> Self {
        Self { index: index as u16, mv }
    }

    /// The child's place in its parent's list.
    pub(crate) fn index(self) -> usize {
        self.index.into()
    }
}

/// The steps from the root to a node. The root's own path is empty.
pub(crate) type Path = SmallVec<[Step; 32]>;

/// A position that follows paths from the root, replaying only where they differ.
pub(crate) struct Cursor {
    position: Position,
    played: Vec<Move>,
}

impl Cursor {
    pub(crate) fn new(root: &Position) -> Self {
        Self { position: root.clone(), played: Vec::new() }
    }

    /// The position at the end of `path`.
    pub(crate) fn go_to(&mut self, path: &[Step]) -> &Position {
        let common =
            self.played.iter().zip(path).take_while(|(played, step)| **played == step.mv).count();
        for _ in self.played.drain(common..) {
            self.position.undo();
        }
        for step in &path[common..] {
            self.position.play(step.mv);
            self.played.push(step.mv);
        }
        &self.position
    }
}
