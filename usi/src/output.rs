//! Writing to the host: whole lines, flushed, and in ASCII unless the user chose otherwise.

use std::io::Write;

use crossbeam::channel::Sender;
use encoding_rs::SHIFT_JIS;
use parking_lot::Mutex;

use crate::data::InfoData;
use crate::options::{HostLanguage, Options};

/// Words that some hosts read as fields even inside `info string`.
const INFO_KEYWORDS: [&str; 12] = [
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

impl Encoding {
    /// The encoding that the option `Commentary` names. `None` means ASCII only.
    pub(crate) fn of(options: &Options) -> Option<Self> {
        match options.commentary? {
            HostLanguage::JapaneseUtf8 => Some(Self::Utf8),
            HostLanguage::JapaneseShiftJis => Some(Self::ShiftJis),
            HostLanguage::English => None,
        }
    }

    fn can_encode(self, c: char) -> bool {
        match self {
            Self::Utf8 => true,
            Self::ShiftJis => {
                let (_, _, is_unmappable) = SHIFT_JIS.encode(c.encode_utf8(&mut [0; 4]));
                !is_unmappable
            }
        }
    }
}

pub(crate) struct Output {
    writer: Mutex<Box<dyn Write + Send>>,
    /// What the host reads besides ASCII, if the user has said so.
    encoding: Mutex<Option<Encoding>>,
    /// Told when the host stops listening.
    closed: Sender<()>,
}

/// `text` with a `\u` escape for each control character, and for each that the host cannot read.
fn escaped(text: &str, encoding: Option<Encoding>) -> String {
    let is_kept =
        |c: char| !c.is_control() && (c.is_ascii() || encoding.is_some_and(|it| it.can_encode(c)));
    let escape =
        |c: char| c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    text.chars().map(|c| if is_kept(c) { c.to_string() } else { escape(c) }).collect()
}

fn log_sent(lines: &str) {
    lines.lines().for_each(|line| log::debug!("> {line}"));
}

impl Output {
    pub(crate) fn new(writer: impl Write + Send + 'static, closed: Sender<()>) -> Self {
        Self { writer: Mutex::new(Box::new(writer)), encoding: Mutex::new(None), closed }
    }

    /// With an encoding, Japanese in sentences and messages is sent unescaped.
    pub(crate) fn set_encoding(&self, encoding: Option<Encoding>) {
        *self.encoding.lock() = encoding;
    }

    /// Sends one or more lines together.
    pub(crate) fn send(&self, lines: &str) {
        log_sent(lines);
        self.write(format!("{lines}\n").as_bytes());
    }

    /// Sends a sentence of our own for a person to read, in the host's encoding.
    pub(crate) fn sentence(&self, sentence: &str) {
        self.pass_on(&format!("info string {sentence}"));
    }

    /// Sends lines that may hold any text, in the host's encoding.
    pub(crate) fn pass_on(&self, lines: &str) {
        log_sent(lines);
        let encoding = *self.encoding.lock();
        let readable = |line: &str| escaped(&line.replace('\t', " "), encoding) + "\n";
        let text: String = lines.lines().map(readable).collect();
        match encoding {
            Some(Encoding::ShiftJis) => self.write(&SHIFT_JIS.encode(&text).0),
            Some(Encoding::Utf8) | None => self.write(text.as_bytes()),
        }
    }

    fn write(&self, bytes: &[u8]) {
        let mut writer = self.writer.lock();
        if writer.write_all(bytes).and_then(|()| writer.flush()).is_err() {
            let _ = self.closed.try_send(());
        }
    }

    /// Sends a message that may quote the user's input. It is put on one line, and words such as
    /// `score` get quotation marks, so that no host reads any of it as protocol.
    pub(crate) fn message(&self, message: &str) {
        let encoding = *self.encoding.lock();
        let quote = |word: &str| {
            if INFO_KEYWORDS.contains(&word) {
                format!("'{word}'")
            } else {
                escaped(word, encoding)
            }
        };
        let words: Vec<String> = message.split_whitespace().map(quote).collect();
        self.sentence(&words.join(" "));
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) {
        self.message(&format!("error: {cause}"));
    }

    /// Sends custom data: JSON with a `type`, and without spaces.
    pub(crate) fn data(&self, data: &InfoData) {
        let json = serde_json::to_string(data).expect("plain data");
        self.send(&format!("info string {}", escaped(&json, None).replace(' ', "\\u0020")));
    }
}
