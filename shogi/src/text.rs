//! Text as people really save it.

use std::io::{BufRead, Read};

/// A game of the longest accepted length takes a sixteenth of this.
pub(crate) const MAX_LINE: usize = 1 << 20;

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
        match self.0.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line).ok()? {
            0 => None,
            MAX_LINE if !line.ends_with(b"\n") => {
                self.0.skip_until(b'\n').ok().map(|_| Err(LineTooLong))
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
    const LENGTH: usize = 80;
    let shown = text.chars().take(LENGTH).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(text.chars().nth(LENGTH).map_or("", |_| "...").chars()).collect()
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
