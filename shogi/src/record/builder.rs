//! Grows a [`Record`] move by move, for every format.

use super::intent::{Intent, Resolved};
use super::{Action, Foul, Record, Time};
use crate::Position;
use crate::parse::MAX_MOVES;
use crate::text::excerpt;

/// With its variations. The largest published opening trees have a tenth of this.
const MAX_NODES: usize = 200_000;

pub(super) struct Builder {
    pub record: Record,
    /// After the last move of `path` that could be played.
    position: Position,
    /// The nodes from the root to the latest.
    path: Vec<usize>,
    /// Whether moves on the board have come with their origins.
    origins_given: bool,
}

impl Builder {
    pub(super) fn new(start: Position) -> Self {
        Self { record: Record::empty(&start), position: start, path: vec![0], origins_given: false }
    }

    /// The moves and closing words of the current line.
    pub(super) fn length(&self) -> usize {
        self.path.len() - 1
    }

    /// The position, unless the line has passed a foul or a closing word.
    pub(super) fn position(&self) -> Option<&Position> {
        Some(&self.position).filter(|position| position.moves().len() == self.length())
    }

    /// The word that has just ended the game's own line.
    pub(super) fn last_word(&self) -> Option<&str> {
        let is_main = self.record.nodes.len() == self.path.len();
        match &self.record.nodes[self.latest()].action {
            Action::Word(word) if is_main && self.position.moves().len() + 1 == self.length() => {
                Some(word)
            }
            _ => None,
        }
    }

    fn latest(&self) -> usize {
        self.path[self.length()]
    }

    fn push(&mut self, action: Action) -> Result<(), String> {
        if self.length() >= MAX_MOVES || self.record.nodes.len() >= MAX_NODES {
            return Err(format!("more than {MAX_MOVES} moves in a line, or {MAX_NODES} in a game"));
        }
        let node = self.record.append(self.latest(), action);
        self.path.push(node);
        Ok(())
    }

    /// Adds the move that was written as `text`, on `line` of the file.
    pub(super) fn play(&mut self, intent: &Intent, text: &str, line: usize) -> Result<(), String> {
        let Some(position) = self.position() else { return self.word(&excerpt(text)) };
        let resolved = intent.resolve(position, self.origins_given);
        self.origins_given |= intent.from.is_some();
        match resolved.map_err(|cause| format!("`{}`: {cause}", excerpt(text)))? {
            Resolved::Legal(mv) => self.push(Action::Move(mv)).map(|()| self.position.play(mv)),
            Resolved::Foul(kind, written) => {
                self.push(Action::Foul(Box::new(Foul { kind, written, line })))
            }
        }
    }

    pub(super) fn pass(&mut self) -> Result<(), String> {
        if self.position().is_some() && self.position.pass() {
            return self.push(Action::Pass);
        }
        self.word("パス")
    }

    pub(super) fn word(&mut self, word: &str) -> Result<(), String> {
        self.push(Action::Word(word.into()))
    }

    pub(super) fn time(&mut self, spent: u32, total: Option<u32>) {
        let latest = self.latest();
        self.record.nodes[latest].time = Some(Time { spent, total });
    }

    pub(super) fn comment(&mut self, text: &str) {
        self.record.comment_on(self.latest(), text);
    }

    /// Adds one of KIF's `*` or `&` lines.
    pub(super) fn note(&mut self, line: &str) {
        let latest = self.latest();
        self.record.nodes[latest].notes.push(line.into());
    }

    /// Goes back to where the current line had `length` moves, to start a variation there.
    pub(super) fn rewind(&mut self, length: usize) {
        self.path.truncate(length + 1);
        while self.position.moves().len() > length {
            self.position.undo();
        }
    }
}
