//! Grows a [`Record`] move by move, for every format.

use super::intent::{Intent, Resolved};
use super::{Action, Foul, Record, Time};
use crate::parse::MAX_MOVES;
use crate::text::excerpt;
use crate::{Position, Square};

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
    /// Where the move before the first went.
    square_before: Option<Square>,
}

/// ` 0:16/00:01:20`: the time spent on a move, and in all.
pub(super) fn clocks(text: &str) -> Option<Time> {
    let mut clocks = text.split('/').map(|clock| {
        let mut parts = clock.split(':').map(|part| part.split('.').next()?.trim().parse().ok());
        parts.try_fold(0_u32, |sum, part| sum.checked_mul(60)?.checked_add(part?))
    });
    let time = Time { spent: clocks.next()??, total: clocks.next().flatten() };
    text.contains(':').then_some(time)
}

impl Builder {
    pub(super) fn new(start: Position) -> Self {
        Self {
            record: Record::empty(&start),
            position: start,
            path: vec![0],
            origins_given: false,
            square_before: None,
        }
    }

    /// Notes the move that led to the start position, so that the first move may be 同.
    pub(super) fn follow_move(&mut self, words: &str, to: Option<Square>) {
        (self.record.move_before, self.square_before) = (Some(words.into()), to);
    }

    /// The moves and passes of the current line.
    pub(super) fn moves_played(&self) -> usize {
        self.position.moves().len()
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

    pub(super) fn latest(&self) -> usize {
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

    /// Leaves a variation for the line that had `length` moves, of which `node` was the last.
    pub(super) fn return_to(&mut self, length: usize, node: usize) {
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
