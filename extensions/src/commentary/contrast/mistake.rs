//! A move that loses win rate, beside the best one.

use engine::Line;
use shogi::{Color, Move, Position};

use crate::concepts::achievement::is_free_choice;

/// Both lines start in `position`, and are firm.
pub(crate) struct Mistake<'a> {
    pub(crate) position: &'a Position,
    /// The mistake, and then its refutation.
    pub(crate) played: &'a Line,
    pub(crate) best: &'a Line,
    /// What the opponent would have played after a pass, if that was a mate or gained much.
    pub(crate) threatened: Option<&'a [Move]>,
}

impl Mistake<'_> {
    pub(super) fn mover(&self) -> Color {
        self.position.turn()
    }

    pub(super) fn mv(&self) -> Move {
        self.played.moves[0]
    }

    pub(super) fn after(&self) -> Position {
        self.position.after(self.mv())
    }

    /// The opponent's answer.
    pub(super) fn reply(&self) -> Option<Move> {
        self.played.moves.get(1).copied()
    }

    /// Whether the answer captures the piece that has moved.
    pub(super) fn is_taken(&self) -> bool {
        self.reply().is_some_and(|reply| reply.to_sq() == self.mv().to_sq())
    }

    /// Where in the line the opponent's first free choice is: past any checks and exchanges that
    /// the mistake itself starts.
    pub(super) fn first_free_reply_index(&self) -> Option<usize> {
        let moves = &self.played.moves;
        (1..moves.len().min(6))
            .step_by(2)
            .find(|&index| is_free_choice(self.position, moves, index))
    }
}
