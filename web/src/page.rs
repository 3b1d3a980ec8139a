//! The frame of every page.
//!
//! A page's content travels as JSON, and its scripts put every string in as text, so nothing
//! from a record can become markup. Its policy lets it load nothing.

use extensions::Language;
use serde::Serialize;

/// What every page runs before its own script. Each file uses only those before it.
const SHARED_SCRIPTS: [&str; 5] = [
    include_str!("../assets/page.js"),
    include_str!("../assets/position.js"),
    include_str!("../assets/board.js"),
    include_str!("../assets/viewer.js"),
    include_str!("../assets/blocks.js"),
];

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
    let data = serde_json::to_string(&Data { title, fields }).expect("plain data");
    format!(
        include_str!("../assets/page.html"),
        lang = language.pick("en", "ja"),
        title = html_escape::encode_text(title),
        style = include_str!("../assets/page.css"),
        // With no `<`, the data cannot end its element.
        data = data.replace('<', "\\u003c"),
        script = SHARED_SCRIPTS.concat() + script,
    )
}

/// The JSON that [`html`] put into a page.
pub(crate) fn data_in(page: &str) -> Option<&str> {
    let (_, rest) = page.split_once(r#"<script type="application/json" id="data">"#)?;
    let (data, _) = rest.split_once("</script>")?;
    Some(data)
}
