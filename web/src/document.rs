//! A [`Document`] as a page.

use extensions::Language;
use extensions::document::{Block, Document};
use serde::Serialize;

use crate::page::{Frame, sides};

/// What `assets/document.js` reads. Sides are Black's name and then White's.
#[derive(Serialize)]
struct Data<'a> {
    blocks: &'a [Block],
    sides: [&'static str; 2],
    handicap_sides: [&'static str; 2],
}

/// One self-contained HTML file.
pub fn document_page(document: &Document, title: &str, language: Language) -> String {
    let data = Data {
        blocks: &document.0,
        sides: sides(language),
        handicap_sides: sides(language.for_handicap()),
    };
    Frame::saved(include_str!("../assets/document.js")).html(title, language, data)
}

#[test]
fn users_text_cannot_leave_its_string() {
    let hostile = "</script></title><!--<img src=x>";
    let blocks = vec![Block::Text(hostile.into()), Block::link(hostile.into(), "javascript:x")];
    let page = document_page(&Document(blocks), hostile, Language::English);
    assert_eq!((page.matches("</script>").count(), page.matches("</title>").count()), (2, 1));
    assert!(!page.contains("<img") && !page.contains("<!--") && page.contains("./javascript%3Ax"));
}
