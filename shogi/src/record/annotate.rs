//! A record's comments and variations.

use super::{Action, Record};
use crate::Move;

impl Record {
    /// The comment lines after `ply` moves of the main line, without KIF's `*`.
    pub fn comments(&self, ply: usize) -> impl Iterator<Item = &str> {
        let notes = self.line_from(0).nth(ply).into_iter().flat_map(|at| &self.nodes[at].notes);
        notes.filter_map(|note| note.strip_prefix('*'))
    }

    /// Adds a comment after `ply` moves of the main line.
    pub fn add_comment(&mut self, ply: usize, text: &str) {
        let at = self.line_from(0).nth(ply);
        at.into_iter().for_each(|at| self.comment_on(at, text));
    }

    pub(super) fn comment_on(&mut self, node: usize, text: &str) {
        self.nodes[node].notes.extend(text.split(['\r', '\n']).map(|line| format!("*{line}")));
    }

    /// Adds the legal `moves` as an alternative to what was played after `ply` moves. It shares
    /// its beginning with a variation that is there already; `comment` goes on its first new move.
    pub fn add_variation(&mut self, ply: usize, moves: &[Move], comment: &str) {
        let main: Vec<usize> = self.line_from(0).collect();
        let Some(&(mut at)) = main.get(ply) else { return };
        let mut comment = Some(comment);
        for &mv in moves {
            let mut children = self.nodes[at].children.iter().map(|&child| child as usize);
            match children.find(|&child| self.nodes[child].action == Action::Move(mv)) {
                Some(child) => at = child,
                // It would not be a variation, but more of the game.
                None if main.last() == Some(&at) => return,
                None => {
                    at = self.append(at, Action::Move(mv));
                    comment.take().into_iter().for_each(|comment| self.comment_on(at, comment));
                }
            }
        }
    }

    /// Removes the comments that `is_ours` picks, and each variation that starts with one of them,
    /// unless someone has since commented on it or branched from it. `is_ours` is also told
    /// whether it picked the line before.
    pub fn remove_annotations(&mut self, is_ours: impl Fn(&str, bool) -> bool) {
        let mut on_main = vec![false; self.nodes.len()];
        self.line_from(0).for_each(|index| on_main[index] = true);
        // Children come after their parents, so one pass backwards sees whole subtrees.
        let (mut untouched, mut removed) = (on_main.clone(), on_main.clone());
        for index in (0..self.nodes.len()).rev() {
            let node = &mut self.nodes[index];
            let (had_notes, mut picked) = (!node.notes.is_empty(), false);
            node.notes.retain(|note| {
                picked = note.strip_prefix('*').is_some_and(|text| is_ours(text, picked));
                !picked
            });
            node.children.retain(|child| !removed[*child as usize]);
            untouched[index] = node.notes.is_empty()
                && node.children.len() <= 1
                && node.children.iter().all(|&child| untouched[child as usize]);
            removed[index] = untouched[index] && had_notes && !on_main[index];
        }
    }
}
