//! Editing a record's tree. A place in it is named by the position that its moves lead to.

use super::tree::{Action, ROOT, Record};
use crate::{Move, Position};

/// One move of a record's tree, or its start.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TreeMove {
    /// How many moves lead to it, itself included. The start has 0.
    pub depth: usize,
    /// `None` is a pass, or the start.
    pub mv: Option<Move>,
    /// Its comment lines, joined.
    pub comment: String,
    /// The closing word or the illegal move that follows it, if its line ends so.
    pub ending: Option<String>,
}

fn action_of(mv: Option<Move>) -> Action {
    mv.map_or(Action::Pass, Action::Move)
}

impl Record {
    /// A game of the moves that led to `position`.
    pub fn of_game(position: &Position) -> Self {
        let mut record = Self::empty(&position.first());
        record.add_line(position);
        record
    }

    /// Sets a header, such as 先手.
    pub fn set_header(&mut self, name: &str, value: &str) {
        self.headers.retain(|(key, _)| key != name);
        self.headers.push((name.into(), value.into()));
    }

    /// The start and every legal move. Each comes just before the lines that follow it, of which
    /// its own is the first.
    pub fn tree_moves(&self) -> Vec<TreeMove> {
        let mut listed = Vec::new();
        let mut pending = vec![(ROOT, 0)];
        while let Some((index, depth)) = pending.pop() {
            let node = &self.nodes[index];
            let mv = match node.action {
                Action::Move(mv) => Some(mv),
                Action::Start | Action::Pass => None,
                Action::Foul(_) | Action::Word(_) => continue,
            };
            let ending =
                node.children.first().and_then(|&next| match &self.nodes[next as usize].action {
                    Action::Foul(foul) => Some(foul.written.clone()),
                    Action::Word(word) => Some(word.to_string()),
                    _ => None,
                });
            listed.push(TreeMove { depth, mv, comment: self.comment_of(index), ending });
            pending.extend(node.children.iter().rev().map(|&child| (child as usize, depth + 1)));
        }
        listed
    }

    fn comment_of(&self, node: usize) -> String {
        let lines = self.nodes[node].notes.iter().filter_map(|note| note.strip_prefix('*'));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn child_with(&self, parent: usize, action: &Action) -> Option<usize> {
        let mut children = self.nodes[parent].children.iter().map(|&child| child as usize);
        children.find(|&child| self.nodes[child].action == *action)
    }

    /// The nodes from the start to `position`, adding those that are missing.
    fn path_to(&mut self, position: &Position) -> Vec<usize> {
        let mut path = vec![ROOT];
        for action in position.moves().map(action_of) {
            let parent = path[path.len() - 1];
            path.push(
                self.child_with(parent, &action).unwrap_or_else(|| self.append(parent, action)),
            );
        }
        path
    }

    /// Makes a change to the tree. The line `まで…` goes if the main line is no longer the same.
    fn reshape(&mut self, position: &Position, change: impl FnOnce(&mut Self, &[usize])) {
        let main_line: Vec<usize> = self.line_from(ROOT).collect();
        let path = self.path_to(position);
        change(self, &path);
        if !self.line_from(ROOT).eq(main_line) {
            self.summary = None;
        }
    }

    /// Adds the moves that led to `position`, which comes from [`Record::start`].
    pub fn add_line(&mut self, position: &Position) {
        self.reshape(position, |_, _| {});
    }

    /// Removes the last move of `position`, with all that follows it.
    pub fn remove_line(&mut self, position: &Position) {
        self.reshape(position, |record, path| {
            if let [.., parent, last] = *path {
                record.nodes[parent].children.retain(|child| *child as usize != last);
            }
        });
    }

    /// Makes the moves of `position` the beginning of the main line.
    pub fn make_main_line(&mut self, position: &Position) {
        self.reshape(position, |record, path| {
            for pair in path.windows(2) {
                record.nodes[pair[0]].children.sort_by_key(|&child| child as usize != pair[1]);
            }
        });
    }

    /// Makes the game end at `position`, with a closing `word` such as 投了.
    pub fn end_at(&mut self, position: &Position, word: &str) {
        self.make_main_line(position);
        self.reshape(position, |record, path| {
            let (last, word) = (path[path.len() - 1], Action::Word(word.into()));
            let ending =
                record.child_with(last, &word).unwrap_or_else(|| record.append(last, word));
            record.nodes[last].children.sort_by_key(|&child| child as usize != ending);
        });
    }

    /// Replaces the comment on `position` by what `change` makes of it. Bookmarks stay.
    pub fn change_comment(&mut self, position: &Position, change: impl FnOnce(&str) -> String) {
        self.reshape(position, |record, path| {
            let last = path[path.len() - 1];
            let text = change(&record.comment_of(last));
            record.nodes[last].notes.retain(|note| !note.starts_with('*'));
            if !text.is_empty() {
                record.comment_on(last, &text);
            }
        });
    }
}

#[test]
fn any_edits_leave_a_record_that_reads_back_the_same() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut record = Record::of_game(&Position::parse("startpos moves 7g7f 3c3d").unwrap());
    for _ in 0..400 {
        let mut position = record.start();
        for _ in 0..rng.usize(..6) {
            position.play(position.legal_moves()[rng.usize(..2)]);
        }
        let comment = ["", "*#x", "変化：3手\n\n& 𠮷", "まで2手で先手の勝ち"][rng.usize(..4)];
        match rng.u8(..8) {
            0 => record.remove_line(&position),
            1 => record.make_main_line(&position),
            2 => record.end_at(&position, "投了"),
            3 | 4 => record.change_comment(&position, |_| comment.into()),
            _ => record.add_line(&position),
        }
        let text = record.to_kif_text();
        let read = super::read(text.as_bytes()).remove(0).unwrap();
        assert_eq!(read.tree_moves(), record.tree_moves(), "{text}");
    }
}
