//! Adding comments and variations to a record, and taking them off again.

use super::tree::{Action, ROOT, Record};
use crate::Move;

impl Record {
    /// The comment lines after `ply` moves of the main line, without KIF's `*`.
    pub fn comments(&self, ply: usize) -> impl Iterator<Item = &str> {
        let notes = self.line_from(ROOT).nth(ply).into_iter().flat_map(|at| &self.nodes[at].notes);
        notes.filter_map(|note| note.strip_prefix('*'))
    }

    /// Adds a comment after `ply` moves of the main line.
    pub fn add_comment(&mut self, ply: usize, text: &str) {
        let at = self.line_from(ROOT).nth(ply);
        if let Some(at) = at {
            self.comment_on(at, text);
        }
    }

    /// Adds the legal `moves` as an alternative to what was played after `ply` moves. It shares
    /// its beginning with a variation that is there already; `comment` goes on its first new move.
    pub fn add_variation(&mut self, ply: usize, moves: &[Move], comment: &str) {
        let main: Vec<usize> = self.line_from(ROOT).collect();
        let Some(&(mut at)) = main.get(ply) else { return };
        let mut comment = Some(comment);
        for &mv in moves {
            let mut children = self.nodes[at].children.iter().map(|&child| child as usize);
            match children.find(|&child| self.nodes[child].action == Action::Move(mv)) {
                Some(child) => at = child,
                // A move after the end of the main line would lengthen the game itself.
                None if main.last() == Some(&at) => return,
                None => {
                    at = self.append(at, Action::Move(mv));
                    if let Some(comment) = comment.take() {
                        self.comment_on(at, comment);
                    }
                }
            }
        }
    }

    /// Removes the comments that `is_ours` picks, and each variation that starts with one of them,
    /// unless someone has since commented on it or branched from it. `is_ours` is also told
    /// whether it picked the line before.
    pub fn remove_annotations(&mut self, is_ours: impl Fn(&str, bool) -> bool) {
        let mut on_main = vec![false; self.nodes.len()];
        for index in self.line_from(ROOT) {
            on_main[index] = true;
        }
        // Children come after their parents, so one pass backwards sees whole subtrees.
        // A subtree is plain if it is one line with no comment left on it.
        let mut is_plain = on_main.clone();
        let mut removed = on_main.clone();
        for index in (0..self.nodes.len()).rev() {
            let node = &mut self.nodes[index];
            let had_notes = !node.notes.is_empty();
            let mut picked = false;
            node.notes.retain(|note| {
                picked = note.strip_prefix('*').is_some_and(|text| is_ours(text, picked));
                !picked
            });
            node.children.retain(|child| !removed[*child as usize]);
            is_plain[index] = node.notes.is_empty()
                && node.children.len() <= 1
                && node.children.iter().all(|&child| is_plain[child as usize]);
            removed[index] = is_plain[index] && had_notes && !on_main[index];
        }
    }
}
