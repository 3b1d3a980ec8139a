//! Decoding and cleaning up text, in the encodings and widths that people save it in.

use std::io::{BufRead, Read};

/// The longest line accepted. The longest game accepted takes a sixteenth of this in USI text.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A line of more than 1 MiB, which was skipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a line is longer than the limit of 1 MiB")]
pub struct LineTooLong;

/// The lines of a stream, each decoded as UTF-8 or else Shift_JIS. A read error ends them.
pub struct Lines<R>(R);

impl<R: BufRead> Lines<R> {
    /// Reads from `reader`.
    pub fn new(reader: R) -> Self {
        Self(reader)
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<String, LineTooLong>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut line = Vec::new();
        match self.0.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).ok()? {
            0 => None,
            MAX_LINE_BYTES if !line.ends_with(b"\n") => {
                self.0.skip_until(b'\n').ok()?;
                Some(Err(LineTooLong))
            }
            _ => Some(Ok(decode(&line))),
        }
    }
}

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else Shift_JIS.
pub fn decode(bytes: &[u8]) -> String {
    let guess =
        if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::SHIFT_JIS };
    guess.decode(bytes).0.into_owned()
}

/// The beginning of a user's text, short enough and plain enough to quote in a one-line message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    let shown = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c });
    let ellipsis = if text.chars().nth(MAX_CHARS).is_some() { "..." } else { "" };
    shown.chain(ellipsis.chars()).collect()
}

/// Turns full-width digits, letters and signs into ASCII, and every space or control character
/// into a plain space. The readers call the result "narrowed" text.
pub(crate) fn narrow(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        _ if c.is_whitespace() || c.is_control() => ' ',
        _ => c,
    };
    text.chars().map(narrow).collect()
}

/// Whether `c` shows nothing: a space, a byte-order mark, DOS's end-of-file mark or a zero byte.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}' | '\0')
}

/// Compiles a regular expression that is written in this crate.
pub(crate) fn pattern(source: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(source).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_encodings_read_alike() {
        let utf16: Vec<u8> = "\u{feff}将棋".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["将棋".as_bytes(), "\u{feff}将棋".as_bytes(), b"\x8f\xab\x8a\xfb", &utf16]
        {
            assert_eq!(decode(bytes), "将棋");
        }
    }

    #[test]
    fn an_excerpt_is_one_short_line() {
        assert_eq!(excerpt("a\nb"), "a b");
        assert_eq!(excerpt(&"歩".repeat(500)), "歩".repeat(80) + "...");
    }
}
