//! Headings, text, tables and boards, which can be a page or plain text.

use serde::Serialize;
use serde_json::json;
use shogi::Color;

use super::{Board, html};
use crate::Language;

/// A part of a [`Report`].
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Block {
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

/// A result for people to read.
#[derive(Debug, Clone, Default)]
pub struct Report(pub(crate) Vec<Block>);

impl Report {
    /// Adds `more` at the end.
    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }

    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As a page.
    pub fn to_html(&self, title: &str, language: Language) -> String {
        let script = "document.body.append(el('main', 'document', el('h1', '', data.title), ...data.blocks.map(block)));";
        let [sides, handicap_sides] =
            [language, language.pick(language, Language::JapaneseHandicap)]
                .map(|language| [Color::Black, Color::White].map(|color| language.side(color)));
        let data = json!({ "blocks": self.0, "sides": sides, "handicap_sides": handicap_sides });
        html(title, language, script, data)
    }

    /// As text for a terminal, on which nothing from a record can act.
    pub fn to_text(&self) -> String {
        let columns = |text: &str| unicode_width::UnicodeWidthStr::width(text);
        let table = |head: &[String], rows: &[Vec<String>]| {
            let all = || [head].into_iter().chain(rows.iter().map(Vec::as_slice));
            let width = |column: usize| all().map(|row| columns(&row[column])).max().unwrap_or(0);
            let padded = |(column, cell): (usize, &String)| {
                format!("{cell}{}", " ".repeat(width(column) + 2 - columns(cell)))
            };
            all()
                .map(|row| {
                    row.iter().enumerate().map(padded).collect::<String>().trim_end().to_owned()
                })
                .collect::<Vec<_>>()
                .join("\n")
        };
        let lines = self.0.iter().filter_map(|block| match block {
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
}

#[test]
fn users_text_cannot_leave_its_string() {
    let hostile = "</script></title><!--<img src=x>";
    let blocks = vec![Block::Text(hostile.into()), Block::link(hostile.into(), "javascript:x")];
    let page = Report(blocks).to_html(hostile, Language::English);
    assert_eq!((page.matches("</script>").count(), page.matches("</title>").count()), (2, 1));
    assert!(!page.contains("<img") && !page.contains("<!--") && page.contains("./javascript%3Ax"));
}
