//! What a page of problems does not cover.

use crate::Language;
use crate::document::{Block, Document};

/// The part of a page that lists the `errors`, and the problems left `unfinished` by an interruption.
pub fn omissions(errors: &[String], unfinished: &[String], language: Language) -> Document {
    let sections = [
        (errors, language.pick("Left out", "扱えなかった問題")),
        (
            unfinished,
            language.pick("Not finished: the run was interrupted", "中断したため調べていない問題"),
        ),
    ];
    let mut blocks = Vec::new();
    for (lines, heading) in sections.into_iter().filter(|(lines, _)| !lines.is_empty()) {
        blocks.push(Block::Heading(heading.into()));
        blocks.extend(lines.iter().cloned().map(Block::Text));
    }
    Document(blocks)
}
