//! Headings, text, tables and diagrams: a result that can be shown as plain text or as a page.

use std::collections::BTreeMap;

use comfy_table::{Table, presets};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use shogi::{Move, Position};

use crate::{Basis, Language};

/// What a path in a link has escaped. The colon is among it, so no path can name a scheme.
const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
const SPACES_BETWEEN_COLUMNS: u16 = 2;

/// One move of a line: in USI notation or `pass`, and then as the reader writes it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step(String, String);

impl Step {
    /// The legal move `mv`.
    pub fn new(position: &Position, mv: Move, language: Language) -> Self {
        Self(mv.to_usi(), language.notation().of(position, mv))
    }

    /// The steps of a legal line.
    pub fn of_moves(position: &Position, moves: &[Move], language: Language) -> Vec<Self> {
        Self::of_line(position, moves.iter().copied().map(Some), language)
    }

    /// The steps of a legal line in which `None` is a pass.
    pub fn of_line(
        position: &Position,
        line: impl IntoIterator<Item = Option<Move>>,
        language: Language,
    ) -> Vec<Self> {
        let mut position = position.clone();
        line.into_iter().map(|mv| Self::play(&mut position, mv, language)).collect()
    }

    /// Plays the legal move `mv`, or passes.
    pub fn play(position: &mut Position, mv: Option<Move>, language: Language) -> Self {
        let Some(mv) = mv else {
            position.pass();
            return Self("pass".into(), language.pick("(pass)", "（放置すると）").into());
        };
        let step = Self::new(position, mv, language);
        position.play(mv);
        step
    }
}

/// What a quiz says to one move.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct QuizReply {
    pub(crate) right: bool,
    pub(crate) text: String,
    pub(crate) basis: Basis,
    /// The move, and what follows it.
    pub(crate) steps: Vec<Step>,
}

/// A reply for every legal move, by its USI notation.
pub type QuizReplies = BTreeMap<String, QuizReply>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TitledLine {
    pub(crate) title: String,
    steps: Vec<Step>,
    /// So many of its first moves are the main line's, and are not listed.
    #[serde(default)]
    shared: usize,
    /// What is said after its moves.
    #[serde(default)]
    result: String,
}

impl TitledLine {
    pub(crate) fn usi_moves(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.0.as_str())
    }
}

/// A position to show, with lines to play out on it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diagram {
    pub(crate) sfen: String,
    pub(crate) caption: String,
    pub(crate) flipped: bool,
    /// Its sides are called 下手 and 上手.
    pub(crate) handicap: bool,
    pub(crate) lines: Vec<TitledLine>,
    /// Squares to point out, with a letter for each.
    pub(crate) marks: Vec<(String, String)>,
    /// A move to draw as an arrow.
    pub(crate) arrow: Option<String>,
    /// A move to draw as the wrong one.
    pub(crate) mistake: Option<String>,
    /// What is said below it, with its lines.
    pub(crate) note: Option<String>,
    /// With one, the lines are hidden until it is answered.
    pub(crate) quiz: Option<QuizReplies>,
}

impl Diagram {
    pub(crate) fn new(position: &Position, caption: String) -> Self {
        Self {
            sfen: position.sfen(),
            caption,
            flipped: false,
            handicap: position.is_handicap(),
            lines: Vec::new(),
            marks: Vec::new(),
            arrow: None,
            mistake: None,
            note: None,
            quiz: None,
        }
    }

    pub(crate) fn with_line(
        mut self,
        title: &str,
        position: &Position,
        moves: &[Move],
        language: Language,
    ) -> Self {
        let steps = Step::of_moves(position, moves, language);
        self.lines.push(TitledLine {
            title: title.into(),
            steps,
            shared: 0,
            result: String::new(),
        });
        self
    }

    /// Says that the last line leaves the main one after `shared` moves, and what comes of it.
    pub(crate) fn describe_last_line(&mut self, shared: usize, result: String) {
        if let Some(line) = self.lines.last_mut() {
            (line.shared, line.result) = (shared, result);
        }
    }
}

/// A part of a [`Document`].
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Block {
    Heading(String),
    Text(String),
    Code(String),
    Table {
        head: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    /// Plain text leaves these out.
    #[serde(rename = "boards")]
    Diagrams(Vec<Diagram>),
    /// Diagrams with quizzes, to be practised one at a time. Plain text has their captions.
    Drills(Vec<Diagram>),
    /// A table whose rows start with a link. Plain text leaves it out.
    #[serde(rename = "linked")]
    LinkedTable {
        head: Vec<String>,
        rows: Vec<(Block, Vec<String>)>,
    },
    Link {
        text: String,
        href: String,
    },
}

impl Block {
    /// A link to a file, whose `path` starts from the page's folder.
    pub fn link(text: String, path: &str) -> Self {
        Self::Link { text, href: format!("./{}", utf8_percent_encode(path, ESCAPED_IN_PATH)) }
    }
}

/// A result for people to read.
#[derive(Debug, Clone, Default)]
pub struct Document(pub Vec<Block>);

impl Document {
    /// Adds `more` at the end.
    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }

    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As text for a terminal. It has no control character but the line feed.
    pub fn to_text(&self) -> String {
        let lines = self.0.iter().filter_map(|block| match block {
            Block::Heading(text) => Some(format!("\n{text}")),
            Block::Text(text) | Block::Code(text) | Block::Link { text, .. } => Some(text.clone()),
            Block::Table { head, rows } => Some(table_as_text(head, rows)),
            Block::Drills(drills) => {
                Some(Vec::from_iter(drills.iter().map(|it| &*it.caption)).join("\n"))
            }
            Block::Diagrams(_) | Block::LinkedTable { .. } => None,
        });
        let text = lines.collect::<Vec<_>>().join("\n");
        text.trim_start_matches('\n').replace(|c: char| c.is_control() && c != '\n', " ")
    }
}

fn table_as_text(head: &[String], rows: &[Vec<String>]) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(head).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, SPACES_BETWEEN_COLUMNS));
    }
    table.trim_fmt()
}

#[test]
fn columns_line_up_whatever_the_script() {
    let row = |cells: [&str; 2]| cells.map(String::from).to_vec();
    let table =
        Block::Table { head: row(["", "n"]), rows: vec![row(["先手", "1"]), row(["a\x1b", ""])] };
    assert_eq!(Document(vec![table]).to_text(), "      n\n先手  1\na ");
}
