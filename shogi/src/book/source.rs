//! A book's file, read a line at a time from any offset.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::text::decode;

/// The largest file accepted. The largest public books are about a tenth of this size.
const MAX_BYTES: u64 = 8 << 30;
/// The limit is lower for a book in UTF-16, because that is decoded and held in memory.
const MAX_UTF16_BYTES: u64 = 128 << 20;
const MAX_LINE_BYTES: usize = 1 << 16;

/// An open book's text. The file is opened again for each scan.
pub(super) struct Source {
    path: PathBuf,
    version: FileVersion,
    /// The whole text, if the file is in UTF-16. Offsets then refer to this text, not to the file.
    decoded: Option<String>,
}

/// What changes when a file is saved again.
#[derive(PartialEq)]
struct FileVersion {
    bytes: u64,
    modified: Option<SystemTime>,
}

impl FileVersion {
    fn of(metadata: &Metadata) -> Self {
        Self { bytes: metadata.len(), modified: metadata.modified().ok() }
    }
}

/// One line of the text, without its ending.
pub(super) struct SourceLine<'a> {
    pub text: &'a str,
    /// Counted from 1 at the start of the scan.
    pub number: u64,
    /// Where the line starts, in bytes from the start of the text.
    pub offset: u64,
}

impl Source {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(io::Error::other("not a file of at most 8 GiB"));
        }
        let mut byte_order_mark = Vec::new();
        File::open(path)?.take(2).read_to_end(&mut byte_order_mark)?;
        let is_utf16 = matches!(byte_order_mark[..], [0xff, 0xfe] | [0xfe, 0xff]);
        if is_utf16 && metadata.len() > MAX_UTF16_BYTES {
            return Err(io::Error::other("over the limit of 128 MiB for UTF-16; save it as UTF-8"));
        }
        let decoded = if is_utf16 { Some(decode(&std::fs::read(path)?)) } else { None };
        Ok(Self { path: path.to_owned(), version: FileVersion::of(&metadata), decoded })
    }

    pub(super) fn has_changed(&self) -> bool {
        !self.path.metadata().is_ok_and(|now| FileVersion::of(&now) == self.version)
    }

    /// Calls `visit` with each line from the offset `start` on, until it breaks.
    pub(super) fn scan(
        &self,
        start: u64,
        visit: impl FnMut(SourceLine) -> ControlFlow<()>,
    ) -> io::Result<()> {
        if let Some(text) = &self.decoded {
            return scan(&text.as_bytes()[start as usize..], start, visit);
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(start))?;
        scan(BufReader::new(file), start, visit)
    }
}

fn scan(
    mut reader: impl BufRead,
    mut offset: u64,
    mut visit: impl FnMut(SourceLine) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut line = Vec::new();
    for number in 1.. {
        let length = read_line(&mut reader, &mut line)?;
        let text = str::from_utf8(&line).map_or_else(|_| Cow::Owned(decode(&line)), Cow::Borrowed);
        let text = text.trim_start_matches('\u{feff}');
        if length == 0 || visit(SourceLine { text, number, offset }).is_break() {
            break;
        }
        offset += length as u64;
    }
    Ok(())
}

/// Reads a line without its LF, CRLF or CR, and returns its length in bytes with that ending.
/// The length is 0 at the end of the file.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    while line.len() <= MAX_LINE_BYTES {
        let buffer = reader.fill_buf()?;
        let length = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        line.extend_from_slice(&buffer[..length.unwrap_or(buffer.len())]);
        if length.is_some() || buffer.is_empty() {
            reader.consume(length.unwrap_or(0));
            let mut taken = line.len();
            for ending in [b'\r', b'\n'] {
                if reader.fill_buf()?.first() == Some(&ending) {
                    reader.consume(1);
                    taken += 1;
                }
            }
            return Ok(taken);
        }
        let whole = buffer.len();
        reader.consume(whole);
    }
    Err(io::Error::other("not a book in YaneuraOu's text format: a line is over 64 KiB"))
}
