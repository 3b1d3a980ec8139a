//! The frame of every page.
//!
//! A page's content travels as JSON, and its scripts put every string in as text, so nothing
//! from a record can become markup.

use extensions::Language;
use serde::Serialize;
use shogi::Color;

/// What every page runs before its own script. Each file uses only those before it.
const SHARED_SCRIPTS: [&str; 9] = [
    include_str!("../assets/page.js"),
    include_str!("../assets/position.js"),
    include_str!("../assets/board.js"),
    include_str!("../assets/picking.js"),
    include_str!("../assets/viewer.js"),
    include_str!("../assets/sentences.js"),
    include_str!("../assets/graph.js"),
    include_str!("../assets/blocks.js"),
    include_str!("../assets/drills.js"),
];

/// What sets one kind of page apart.
pub(crate) struct Frame<'a> {
    /// Draws the page.
    pub script: &'a str,
    /// Comes after the style that all pages share.
    pub style: &'a str,
    /// Its content security policy.
    pub policy: &'a str,
}

impl<'a> Frame<'a> {
    /// For a saved page, which may load nothing.
    pub(crate) fn saved(script: &'a str) -> Self {
        let policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
        Self { script, style: "", policy }
    }

    /// `fields` must be a JSON object. The script finds them in `data`.
    pub(crate) fn html(&self, title: &str, language: Language, fields: impl Serialize) -> String {
        #[derive(Serialize)]
        struct Data<'a, T> {
            title: &'a str,
            #[serde(flatten)]
            fields: T,
        }
        let data = serde_json::to_string(&Data { title, fields }).expect("plain data");
        format!(
            include_str!("../assets/page.html"),
            lang = language.pick("en", "ja"),
            policy = self.policy,
            title = html_escape::encode_text(title),
            style = include_str!("../assets/page.css").to_owned() + self.style,
            // With no `<`, the data cannot end its element.
            data = data.replace('<', "\\u003c"),
            script = SHARED_SCRIPTS.concat() + self.script,
        )
    }
}

/// Black's name and then White's.
pub(crate) fn sides(language: Language) -> [&'static str; 2] {
    [Color::Black, Color::White].map(|color| language.side(color))
}

/// The JSON that [`Frame::html`] put into a page.
pub(crate) fn data_in(page: &str) -> Option<&str> {
    let (_, rest) = page.split_once(r#"<script type="application/json" id="data">"#)?;
    let (data, _) = rest.split_once("</script>")?;
    Some(data)
}
