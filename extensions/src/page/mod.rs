//! Self-contained HTML pages, all with the same board.
//!
//! A page's content travels as JSON, and its script puts every string in as text, so nothing
//! from a record can become markup. Its policy lets it load nothing.

use serde::Serialize;
use serde_json::{Value, json};
use shogi::{Move, Position};

use crate::Language;

/// A position to show, with lines to play out on it.
#[derive(Debug, Clone, Serialize)]
pub struct Board {
    pub(crate) sfen: String,
    pub(crate) caption: String,
    pub(crate) flipped: bool,
    /// Each has a `title` and `steps`.
    pub(crate) lines: Vec<Value>,
    /// Squares to point out, with a letter for each.
    pub(crate) marks: Vec<(String, String)>,
    /// A move to draw as an arrow.
    pub(crate) arrow: Option<String>,
    /// With one, the lines are hidden until it is answered.
    pub(crate) quiz: Option<Value>,
}

impl Board {
    pub(crate) fn new(position: &Position, caption: String) -> Self {
        Self {
            sfen: position.sfen(),
            caption,
            flipped: false,
            lines: Vec::new(),
            marks: Vec::new(),
            arrow: None,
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
        self.lines.push(json!({ "title": title, "steps": played(position, moves, language) }));
        self
    }
}

/// A part of a report, which can be a page or plain text.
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
    /// Only on a page.
    Boards(Vec<Board>),
    Link {
        text: String,
        href: String,
    },
}

impl Block {
    /// A link to a file beside the page.
    pub(crate) fn link(text: String, path: &str) -> Self {
        let escape = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        };
        Self::Link { text, href: format!("./{}", path.bytes().map(escape).collect::<String>()) }
    }
}

/// A legal line for the page: each step is its USI notation and its reader's. `None` is a pass.
pub(crate) fn steps(
    position: &Position,
    line: impl IntoIterator<Item = Option<Move>>,
    language: Language,
) -> Value {
    let mut position = position.clone();
    let step = |step: Option<Move>| {
        let Some(mv) = step else {
            position.pass();
            return json!(["pass", language.pick("(pass)", "（放置すると）")]);
        };
        let text = language.notation().of(&position, mv);
        position.play(mv);
        json!([mv.to_usi(), text])
    };
    line.into_iter().map(step).collect()
}

pub(crate) fn played(position: &Position, moves: &[Move], language: Language) -> Value {
    steps(position, moves.iter().copied().map(Some), language)
}

/// `script` draws the page from `data`.
pub(crate) fn html(title: &str, language: Language, script: &str, mut data: Value) -> String {
    data["title"] = title.into();
    format!(
        include_str!("page.html"),
        lang = language.pick("en", "ja"),
        title = title.replace('&', "&amp;").replace('<', "&lt;"),
        style = include_str!("page.css"),
        data = data.to_string().replace('<', "\\u003c"),
        script = [
            include_str!("board.js"),
            include_str!("viewer.js"),
            include_str!("blocks.js"),
            script
        ]
        .concat(),
    )
}

/// A report as a page.
pub fn document(title: &str, language: Language, blocks: &[Block]) -> String {
    let script = "document.body.append(el('main', 'document', el('h1', '', data.title), ...data.blocks.map(block)));";
    html(title, language, script, json!({ "blocks": blocks }))
}

/// A report as text for a terminal, on which nothing from a record can act.
pub fn plain(blocks: &[Block]) -> String {
    let columns = |text: &str| unicode_width::UnicodeWidthStr::width(text);
    let table = |head: &[String], rows: &[Vec<String>]| {
        let all = || [head].into_iter().chain(rows.iter().map(Vec::as_slice));
        let width = |column: usize| all().map(|row| columns(&row[column])).max().unwrap_or(0);
        let padded = |(column, cell): (usize, &String)| {
            format!("{cell}{}", " ".repeat(width(column) + 2 - columns(cell)))
        };
        all()
            .map(|row| row.iter().enumerate().map(padded).collect::<String>().trim_end().to_owned())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let lines = blocks.iter().filter_map(|block| match block {
        Block::Heading(text) => Some(format!("\n{text}")),
        Block::Text(text) | Block::Code(text) | Block::Link { text, .. } => Some(text.clone()),
        Block::Table { head, rows } => Some(table(head, rows)),
        Block::Boards(_) => None,
    });
    lines
        .collect::<Vec<_>>()
        .join("\n")
        .trim_start_matches('\n')
        .replace(|c: char| c.is_control() && c != '\n', " ")
}

#[test]
fn users_text_cannot_leave_its_string() {
    let hostile = "</script></title><!--<img src=x>";
    let page = document(
        hostile,
        Language::English,
        &[Block::Text(hostile.into()), Block::link(hostile.into(), "javascript:x")],
    );
    assert_eq!((page.matches("</script>").count(), page.matches("</title>").count()), (2, 1));
    assert!(!page.contains("<img") && !page.contains("<!--") && page.contains("./javascript%3Ax"));
}
