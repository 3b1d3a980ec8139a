//! Writing to the host: whole lines, flushed, and in ASCII unless the user chose otherwise.

use std::io::Write;

use crossbeam::channel::Sender;
use parking_lot::Mutex;

/// Words that some hosts read as fields even inside `info string`.
const FIELDS: [&str; 12] = [
    "depth",
    "seldepth",
    "time",
    "nodes",
    "nps",
    "hashfull",
    "multipv",
    "score",
    "pv",
    "currmove",
    "lowerbound",
    "upperbound",
];

#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Utf8,
    ShiftJis,
}

pub(crate) struct Output {
    writer: Mutex<Box<dyn Write + Send>>,
    /// Told when the host stops listening.
    closed: Sender<()>,
}

fn ascii(text: &str) -> String {
    let escape =
        |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    text.chars()
        .map(|c| if c.is_ascii() && !c.is_ascii_control() { c.to_string() } else { escape(c) })
        .collect()
}

impl Output {
    pub(crate) fn new(writer: impl Write + Send + 'static, closed: Sender<()>) -> Self {
        Self { writer: Mutex::new(Box::new(writer)), closed }
    }

    /// Sends one or more lines together.
    pub(crate) fn send(&self, lines: &str) {
        log::debug!("> {lines}");
        self.write(format!("{lines}\n").as_bytes());
    }

    /// Sends a sentence of our own for a person to read.
    pub(crate) fn prose(&self, sentence: &str, encoding: Encoding) {
        let line = format!("info string {sentence}\n");
        match encoding {
            Encoding::Utf8 => self.write(line.as_bytes()),
            Encoding::ShiftJis => self.write(&encoding_rs::SHIFT_JIS.encode(&line).0),
        }
    }

    fn write(&self, bytes: &[u8]) {
        let mut writer = self.writer.lock();
        if writer.write_all(bytes).and_then(|()| writer.flush()).is_err() {
            let _ = self.closed.try_send(());
        }
    }

    /// Sends a message that may quote the user, as one line that stays text.
    pub(crate) fn say(&self, message: &str) {
        let quote =
            |word: &str| if FIELDS.contains(&word) { format!("'{word}'") } else { ascii(word) };
        let words: Vec<String> = message.split_whitespace().map(quote).collect();
        self.send(&format!("info string {}", words.join(" ")));
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) {
        self.say(&format!("error: {cause}"));
    }

    /// Sends custom data: JSON with a `type`, and without spaces.
    pub(crate) fn data(&self, kind: &str, fields: impl serde::Serialize) {
        #[derive(serde::Serialize)]
        struct Tagged<'a, T> {
            r#type: &'a str,
            #[serde(flatten)]
            fields: T,
        }
        let json = serde_json::to_string(&Tagged { r#type: kind, fields })
            .expect("our types are JSON objects");
        self.send(&format!("info string {}", ascii(&json).replace(' ', "\\u0020")));
    }
}
