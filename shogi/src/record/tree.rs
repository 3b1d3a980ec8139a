//! A record as a tree of moves, and what can be read off its main line.

use super::diagram;
use super::error::{RecordError, Warnings};
use super::foul::Foul;
use super::sides::SideNames;
use super::time::Time;
use crate::{Move, Position};

/// The index of the node that stands for the start position.
pub(super) const ROOT: usize = 0;

/// What happens at one node of the tree.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Action {
    Start,
    Move(Move),
    Pass,
    Foul(Box<Foul>),
    /// A closing word such as 投了, or a move that comes after a foul.
    Word(Box<str>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Node {
    pub action: Action,
    /// A move's line in the file, or 0 if it was not read from a file.
    pub line: usize,
    pub time: Option<Time>,
    /// KIF's own lines: a comment starts with `*`, a bookmark with `&`.
    pub notes: Vec<String>,
    /// Indices of the nodes that may follow. The first continues this line; the others are
    /// variations.
    pub children: smallvec::SmallVec<[u32; 2]>,
}

/// One game or problem, with its comments and variations. Every move in it is legal.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    pub(super) headers: Vec<(String, String)>,
    /// The SFEN of the start position.
    pub(super) start: String,
    /// The tree, stored flat so that no depth can overflow the stack. A child comes after its
    /// parent.
    pub(super) nodes: Vec<Node>,
    /// KIF's last line, `まで…`.
    pub(super) summary: Option<String>,
    /// Its diagram calls the sides 下手 and 上手.
    pub(super) handicap_words: bool,
    pub(super) warnings: Warnings,
    /// The move that led to its diagram, as in `手数＝3 ▲２二角成 まで`.
    pub(super) move_before: Option<String>,
    /// Whether it was read from a KIF that numbers its moves on from the diagram's count. Every
    /// other record is saved with numbers from 1, because ShogiHome misplaces variations otherwise.
    pub(super) continues_count: bool,
}

impl Node {
    fn new(action: Action) -> Self {
        Self { action, line: 0, time: None, notes: Vec::new(), children: Default::default() }
    }
}

impl Record {
    pub(super) fn empty(start: &Position) -> Self {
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

    pub(super) fn append(&mut self, parent: usize, action: Action) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node::new(action));
        self.nodes[parent].children.push(index as u32);
        index
    }

    pub(super) fn comment_on(&mut self, node: usize, text: &str) {
        self.nodes[node].notes.extend(text.split(['\r', '\n']).map(|line| format!("*{line}")));
    }

    /// The node `first`, and the nodes that continue its line.
    pub(super) fn line_from(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        let next = |&index: &usize| self.nodes[index].children.first().map(|&next| next as usize);
        std::iter::successors(Some(first), next)
    }

    /// What happens along the main line, after the start.
    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.line_from(ROOT).skip(1).map(|index| &self.nodes[index].action)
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

    /// The name and the SFEN of every start position that [`Record::handicap`] knows.
    pub fn handicaps() -> impl Iterator<Item = (&'static str, &'static str)> {
        diagram::handicaps()
    }

    /// Whether the sides are 下手 and 上手: it is a handicap game, or the record calls them so.
    pub fn has_handicap_sides(&self) -> bool {
        let is_used = |side: &&str| {
            self.headers.iter().any(|(key, _)| key == side)
                || self.summary.as_ref().is_some_and(|summary| summary.contains(side))
        };
        self.handicap_words
            || [SideNames::HANDICAP.black, SideNames::HANDICAP.white].iter().any(is_used)
            || self.start().is_handicap()
    }

    /// What the reader passed over in this game, for the user to be told: a line of unknown
    /// meaning, an unknown result, a rating that is no number.
    pub fn warnings(&self) -> &[RecordError] {
        self.warnings.as_slice()
    }

    /// The seconds spent on each of [`Record::moves`], where the record gives them.
    pub fn times(&self) -> Vec<Option<u32>> {
        let nodes = self.line_from(ROOT).skip(1).map(|index| &self.nodes[index]);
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
