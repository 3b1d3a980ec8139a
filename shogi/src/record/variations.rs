//! The branches of a record's tree.

use super::foul::Foul;
use super::tree::{Action, ROOT, Record};
use crate::Move;

/// A branch of a record. As in KIF, each branch in a list starts from the line that the branch
/// before it ends; the first starts from the main line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variation {
    /// How many moves it shares with that line, counted from the start position.
    pub shared: usize,
    /// Its own legal moves, each with its line in the file.
    pub moves: Vec<(Move, usize)>,
    /// The illegal move that follows them.
    pub foul: Option<Foul>,
}

impl Record {
    /// Every branch from [`Record::moves`], and from other branches, up to a foul or a pass.
    pub fn variations(&self) -> Vec<Variation> {
        // The first nodes of the branches still to be listed, with the moves before each.
        let mut pending = Vec::new();
        let forks = |node: usize, length: usize| {
            let others = self.nodes[node].children.iter().skip(1).rev();
            others.map(move |&child| (child as usize, length))
        };
        for (length, node) in self.line_from(ROOT).take(self.moves().len() + 1).enumerate() {
            pending.extend(forks(node, length));
        }
        let mut variations = Vec::new();
        while let Some((first, shared)) = pending.pop() {
            let mut moves = Vec::new();
            let mut foul = None;
            for node in self.line_from(first) {
                match &self.nodes[node].action {
                    Action::Move(mv) => moves.push((*mv, self.nodes[node].line)),
                    Action::Foul(illegal) => {
                        foul = Some(Foul::clone(illegal));
                        break;
                    }
                    _ => break,
                }
                pending.extend(forks(node, shared + moves.len()));
            }
            variations.push(Variation { shared, moves, foul });
        }
        variations
    }
}
