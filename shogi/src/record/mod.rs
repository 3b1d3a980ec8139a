//! Game records: KIF, KI2, CSA, JKF, PSN, PGN, SFEN and USI text, and JSON lines.
//!
//! The readers are our own because reviews need what `rsshogi`'s do not give: a game up to its
//! foul, the loose ways in which programs write moves, and errors that name a line.
//!
//! ```
//! let games = kansosen_shogi::record::read("▲７六歩 △３四歩 ▲２二角成 △同銀".as_bytes());
//! assert_eq!(games[0].as_ref().unwrap().moves().len(), 4);
//! ```

mod annotate;
mod builder;
mod csa;
mod diagram;
mod file;
mod intent;
mod japanese;
mod jkf;
mod json_lines;
mod kif;
mod lines;
mod outcome;
mod players;
mod variations;
mod western;
mod write;

use crate::{Move, Position, PositionError};
use file::{Games, Warnings, is_blank};
pub use file::{MAX_BYTES, RecordError, read, seems_a_record};
pub use intent::FoulKind;
pub(crate) use intent::{written, written_in_full};
pub(crate) use japanese::narrow;
pub use outcome::{Outcome, Reason};
pub use variations::Variation;
pub use write::kif_extension;

/// Black and White in an even game, and in a handicap game.
const SIDES: [[&str; 2]; 2] = [["先手", "後手"], ["下手", "上手"]];

/// Compiles one of the readers' own regular expressions.
fn pattern(source: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(source).expect("a valid pattern")
}

/// An illegal move in a record.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Foul {
    /// The rule that it breaks.
    pub kind: FoulKind,
    /// The move, as KIF writes it.
    pub written: String,
    /// Its line in the file.
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq)]
enum Action {
    Start,
    Move(Move),
    Pass,
    Foul(Box<Foul>),
    /// A closing word such as 投了, or a move that comes after a foul.
    Word(Box<str>),
}

/// Seconds spent on a move, and by its player so far.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Time {
    spent: u32,
    total: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
struct Node {
    action: Action,
    /// Of a move, its line in the file; 0 if it was not read from one.
    line: usize,
    time: Option<Time>,
    /// KIF's own lines: a comment starts with `*`, a bookmark with `&`.
    notes: Vec<String>,
    /// The first is the line itself, and the others are its variations.
    children: smallvec::SmallVec<[u32; 2]>,
}

/// One game or problem, with its comments and variations. Every move in it is legal.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    headers: Vec<(String, String)>,
    start: String,
    /// A tree whose root is the first. It is flat, so that no depth can overflow the stack.
    nodes: Vec<Node>,
    /// KIF's last line, `まで…`.
    summary: Option<String>,
    /// Its diagram calls the sides 下手 and 上手.
    handicap_words: bool,
    warnings: Warnings,
    /// The move that led to its diagram, as in `手数＝3 ▲２二角成 まで`.
    move_before: Option<String>,
    /// Its KIF numbers the moves on from the diagram's count. Any other is saved with numbers
    /// from 1, without which ShogiHome puts variations in the wrong places.
    continues_count: bool,
}

impl Position {
    /// The legal move that `text` names in USI or Japanese notation.
    ///
    /// # Errors
    /// As [`Position::parse_move`].
    pub fn parse_written_move(&self, text: &str) -> Result<Move, PositionError> {
        let narrowed = japanese::narrow(text);
        let words = narrowed.trim().trim_start_matches(japanese::is_mark);
        let Some((intent, "")) = japanese::parse(words) else { return self.parse_move(words) };
        let (number, text) = (self.move_number(), crate::text::excerpt(text));
        match intent.resolve(self, false) {
            Ok(intent::Resolved::Legal(mv)) => Ok(mv),
            Ok(_) => Err(PositionError::IllegalMove { number, text }),
            Err(cause) => Err(PositionError::UnclearMove { text, cause }),
        }
    }
}

impl Node {
    fn new(action: Action) -> Self {
        Self { action, line: 0, time: None, notes: Vec::new(), children: Default::default() }
    }
}

impl Record {
    fn empty(start: &Position) -> Self {
        let nodes = vec![Node::new(Action::Start)];
        Self {
            headers: Vec::new(),
            start: start.sfen(),
            nodes,
            summary: None,
            handicap_words: false,
            warnings: Warnings::default(),
            move_before: None,
            continues_count: false,
        }
    }

    fn append(&mut self, parent: usize, action: Action) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node::new(action));
        self.nodes[parent].children.push(index as u32);
        index
    }

    /// A node and the line that continues it.
    fn line_from(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        let next = |&index: &usize| self.nodes[index].children.first().map(|&next| next as usize);
        std::iter::successors(Some(first), next)
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.line_from(0).skip(1).map(|index| &self.nodes[index].action)
    }

    /// The first position.
    pub fn start(&self) -> Position {
        Position::of_diagram(&self.start).expect("it was a position")
    }

    /// The number of the first move: 4 after a diagram that says `手数＝3`.
    pub fn first_move_number(&self) -> u32 {
        self.start().move_number()
    }

    /// KIF's name for the start position: 平手, 二枚落ち. `None` for any other diagram.
    pub fn handicap(&self) -> Option<&'static str> {
        diagram::handicap_name(&self.start)
    }

    /// Whether the sides are 下手 and 上手: it is a handicap game, or the record calls them so.
    pub fn has_handicap_sides(&self) -> bool {
        let is_used = |side: &&str| {
            self.headers.iter().any(|(key, _)| key == side)
                || self.summary.as_ref().is_some_and(|summary| summary.contains(side))
        };
        self.handicap_words || SIDES[1].iter().any(is_used) || self.start().is_handicap()
    }

    /// What the reader passed over in this game, for the user to be told: a line of unknown
    /// meaning, an unknown result, a rating that is no number.
    pub fn warnings(&self) -> &[RecordError] {
        &self.warnings.0
    }

    /// The seconds spent on each of [`Record::moves`], where the record gives them.
    pub fn times(&self) -> Vec<Option<u32>> {
        let nodes = self.line_from(0).skip(1).map(|index| &self.nodes[index]);
        let moves = nodes.take_while(|node| matches!(node.action, Action::Move(_)));
        moves.map(|node| node.time.map(|time| time.spent)).collect()
    }

    /// The main line, up to its end, a foul or a pass.
    pub fn moves(&self) -> Vec<Move> {
        let played = |action: &Action| if let Action::Move(mv) = action { Some(*mv) } else { None };
        self.actions().map_while(played).collect()
    }

    /// The position after [`Record::moves`].
    pub fn end(&self) -> Position {
        self.start().after_line(&self.moves())
    }

    /// The illegal move that follows [`Record::moves`].
    pub fn foul(&self) -> Option<&Foul> {
        match self.actions().find(|action| !matches!(action, Action::Move(_)))? {
            Action::Foul(foul) => Some(foul),
            _ => None,
        }
    }

    /// Whether the main line goes on after a pass, which [`Record::moves`] does not follow.
    pub fn has_pass(&self) -> bool {
        self.actions().any(|action| *action == Action::Pass)
    }

    /// The closing word, such as 投了.
    pub fn ending(&self) -> Option<&str> {
        if let Action::Word(word) = self.actions().last()? { Some(word) } else { None }
    }

    /// The value of a header, unless it is empty.
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(key, value)| key == name && !value.is_empty());
        found.map(|(_, value)| value.as_str())
    }
}
