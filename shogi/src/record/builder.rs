//! Grows a [`Record`] move by move, for every format.

use super::foul::Foul;
use super::intent::{Intent, Resolved};
use super::time::Time;
use super::tree::{Action, ROOT, Record};
use crate::parse::MAX_MOVES;
use crate::text::excerpt;
use crate::{Position, Square};

/// The most moves in a game with its variations. The largest published opening trees have a tenth
/// as many.
const MAX_NODES: usize = 200_000;

/// The last node of a line, and the line's length.
#[derive(Clone, Copy)]
pub(super) struct LineEnd {
    pub length: usize,
    node: usize,
}

/// A record being read. New moves, times and comments go at the end of its current line.
pub(super) struct Builder {
    pub record: Record,
    /// The position after the last move of `path` that could be played.
    position: Position,
    /// The nodes from the root to the latest.
    path: Vec<usize>,
    /// Whether moves on the board have come with their origins.
    origins_given: bool,
    /// The square of the move that led to the start position, if the record gives it.
    square_before: Option<Square>,
}

impl Builder {
    pub(super) fn new(start: Position) -> Self {
        Self {
            record: Record::empty(&start),
            position: start,
            path: vec![ROOT],
            origins_given: false,
            square_before: None,
        }
    }

    /// Notes the move that led to the start position, so that the first move may be 同.
    pub(super) fn follow_move(&mut self, words: &str, to: Option<Square>) {
        self.record.move_before = Some(words.into());
        self.square_before = to;
    }

    /// The number of moves and passes in the current line.
    pub(super) fn moves_played(&self) -> usize {
        self.position.moves().len()
    }

    /// The number of moves, passes, fouls and closing words in the current line.
    pub(super) fn length(&self) -> usize {
        self.path.len() - 1
    }

    /// The position, unless the line has passed a foul or a closing word.
    pub(super) fn position(&self) -> Option<&Position> {
        (self.moves_played() == self.length()).then_some(&self.position)
    }

    /// The closing word, if one has just ended the main line.
    pub(super) fn last_word(&self) -> Option<&str> {
        let is_main = self.record.nodes.len() == self.path.len();
        match &self.record.nodes[self.latest()].action {
            Action::Word(word) if is_main && self.position.moves().len() + 1 == self.length() => {
                Some(word)
            }
            _ => None,
        }
    }

    /// The index of the last node of the current line.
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
        let to = if self.length() == 0 { intent.to.or(self.square_before) } else { intent.to };
        let resolved = Intent { to, ..intent.clone() }.resolve(position, self.origins_given);
        self.origins_given |= intent.from.is_some();
        match resolved.map_err(|cause| format!("`{}`: {cause}", excerpt(text)))? {
            Resolved::Legal(mv) => {
                self.push(Action::Move(mv))?;
                self.position.play(mv);
                let latest = self.latest();
                self.record.nodes[latest].line = line;
                Ok(())
            }
            Resolved::Foul { kind, written } => {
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

    /// Adds a closing word such as 投了, or text that cannot be played because the game is over.
    pub(super) fn word(&mut self, word: &str) -> Result<(), String> {
        self.push(Action::Word(word.into()))
    }

    pub(super) fn time(&mut self, time: Time) {
        let latest = self.latest();
        self.record.nodes[latest].time = Some(time);
    }

    pub(super) fn comment(&mut self, text: &str) {
        self.record.comment_on(self.latest(), text);
    }

    /// Adds one of KIF's `*` or `&` lines.
    pub(super) fn note(&mut self, line: &str) {
        let latest = self.latest();
        self.record.nodes[latest].notes.push(line.into());
    }

    /// The end of the current line, to come back to after a variation.
    pub(super) fn line_end(&self) -> LineEnd {
        LineEnd { length: self.length(), node: self.latest() }
    }

    /// Leaves a variation that replaced the last move of a line, and goes back to that line.
    pub(super) fn return_to(&mut self, LineEnd { length, node }: LineEnd) {
        self.rewind(length - 1);
        match self.record.nodes[node].action {
            Action::Move(mv) => self.position.play(mv),
            Action::Pass => _ = self.position.pass(),
            _ => {}
        }
        self.path.push(node);
    }

    /// Goes back to where the current line had `length` moves, to start a variation there.
    pub(super) fn rewind(&mut self, length: usize) {
        self.path.truncate(length + 1);
        while self.position.moves().len() > length {
            self.position.undo();
        }
    }
}
