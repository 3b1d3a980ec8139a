//! The comment by which a later run knows a file as ours, what it is about, and that nobody has
//! edited it. It is the file's second line: `Kansosen seal 1 SUBJECT CHECKSUM`. The subject is one
//! word for what the file is about, such as the fingerprint of a game.

use std::io::Read;
use std::path::Path;

use sha2::{Digest, Sha256};

/// The 1 is this format's version.
const PREFIX: &str = "Kansosen seal 1";
/// A longer file is not read to its end, since no page of ours comes near this size.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// What comes before and after a comment, in the file's own format.
pub struct CommentStyle {
    open: &'static str,
    close: &'static str,
}

pub const HTML: CommentStyle = CommentStyle { open: "<!-- ", close: " -->\n" };
pub const KIF: CommentStyle = CommentStyle { open: "# ", close: "\r\n" };
pub const BOOK: CommentStyle = CommentStyle { open: "# ", close: "\n" };

/// Sixteen hex digits that stand for `bytes`, the same in every release.
pub fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The first line with its ending, and the rest.
fn split_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |at| at + 1))
}

/// `content` with a seal. `subject` is one word.
pub fn apply(content: &[u8], subject: &str, CommentStyle { open, close }: CommentStyle) -> Vec<u8> {
    let (first, rest) = split_line(content);
    let seal = format!("{open}{PREFIX} {subject} {}{close}", fingerprint(content));
    [first, seal.as_bytes(), rest].concat()
}

/// What is at a path.
pub enum Found {
    Nothing,
    /// A file as we wrote it, here without its seal.
    Ours(Vec<u8>),
    /// Somebody else's, or edited, or about another subject.
    Other,
}

/// The file's first `count` bytes; `None` if it is no plain file, or cannot be read.
pub fn first_bytes(path: &Path, count: u64) -> Option<Vec<u8>> {
    if !path.symlink_metadata().ok()?.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path).ok()?.take(count).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The content without its seal, if that is intact and names `subject`.
fn unsealed(sealed: &[u8], subject: &str) -> Option<Vec<u8>> {
    let (first, rest) = split_line(sealed);
    let content = [first, split_line(rest).1].concat();
    let is_intact =
        [HTML, KIF, BOOK].into_iter().any(|style| apply(&content, subject, style) == sealed);
    is_intact.then_some(content)
}

/// What is at `path`, as seen by a run that wants to write about `subject` there.
pub fn examine(path: &Path, subject: &str) -> Found {
    if path.symlink_metadata().is_err() {
        return Found::Nothing;
    }
    // Most files that are in the way need not be read whole.
    let head = first_bytes(path, 256).unwrap_or_default();
    if !String::from_utf8_lossy(&head).contains(&format!("{PREFIX} {subject} ")) {
        return Found::Other;
    }
    let content = first_bytes(path, MAX_FILE_BYTES).and_then(|sealed| unsealed(&sealed, subject));
    content.map_or(Found::Other, Found::Ours)
}

/// Whether nothing would be lost by writing about `subject` at `path`.
pub fn may_replace(path: &Path, subject: &str) -> bool {
    !matches!(examine(path, subject), Found::Other)
}

/// The error for a file that may not be replaced.
pub fn refusal(path: &Path) -> anyhow::Error {
    anyhow::anyhow!(
        "{}: this would overwrite a file that Kansosen did not write, or that has been edited",
        path.display()
    )
}

pub fn ensure_may_replace(path: &Path, subject: &str) -> anyhow::Result<()> {
    if may_replace(path, subject) { Ok(()) } else { Err(refusal(path)) }
}

#[test]
fn any_changed_byte_breaks_the_seal() {
    let content = b"first\r\nsecond\r\nthird\r\n";
    let sealed = apply(content, "game", KIF);
    assert_eq!(unsealed(&sealed, "game").unwrap(), content);
    assert_eq!(unsealed(&sealed, "other"), None);
    for at in 0..sealed.len() {
        let mut edited = sealed.clone();
        edited[at] ^= 1;
        assert_eq!(unsealed(&edited, "game"), None, "byte {at}");
    }
}
