//! Self-contained HTML pages, all with the same board.
//!
//! A page's content travels as JSON, and its script puts every string in as text, so nothing
//! from a record can become markup. Its policy lets it load nothing.

mod report;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use shogi::{Move, Position};

use crate::Language;
pub(crate) use report::Block;
pub use report::Report;

/// A position to show, with lines to play out on it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Board {
    pub(crate) sfen: String,
    pub(crate) caption: String,
    pub(crate) flipped: bool,
    /// Its sides are called 下手 and 上手.
    pub(crate) handicap: bool,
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
            handicap: position.is_handicap(),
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

/// JSON as text, which takes a twentieth of the memory of a [`Value`].
pub(crate) fn packed(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("plain data")
}

/// `script` draws the page from `fields`, which must be a JSON object.
pub(crate) fn html(
    title: &str,
    language: Language,
    script: &str,
    fields: impl Serialize,
) -> String {
    #[derive(Serialize)]
    struct Data<'a, T> {
        title: &'a str,
        #[serde(flatten)]
        fields: T,
    }
    format!(
        include_str!("page.html"),
        lang = language.pick("en", "ja"),
        title = title.replace('&', "&amp;").replace('<', "&lt;"),
        style = include_str!("page.css"),
        data = packed(&Data { title, fields }).get().replace('<', "\\u003c"),
        script = [
            include_str!("board.js"),
            include_str!("viewer.js"),
            include_str!("blocks.js"),
            script
        ]
        .concat(),
    )
}

/// The JSON that [`html`] put into a page.
pub(crate) fn data_in(page: &str) -> Option<&str> {
    Some(
        page.split_once(r#"<script type="application/json" id="data">"#)?
            .1
            .split_once("</script>")?
            .0,
    )
}
