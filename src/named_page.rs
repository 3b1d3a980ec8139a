//! A page whose path the user gives, as with `--html`.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::{seal, writing};

/// All such pages have this subject in their seal, so any of them may replace another.
const SUBJECT: &str = "report";

/// Whether a file that starts so is such a page from version 0.1.0, which put no seal on them.
fn is_from_first_release(beginning: &[u8]) -> bool {
    let text = String::from_utf8_lossy(beginning);
    text.starts_with("<!doctype html>\n<html lang=")
        && text.contains("This page needs JavaScript. このページには JavaScript が必要です。")
        && !text.contains(r#"id="data">{"start":"#)
}

/// Whether nothing would be lost by writing a page at `path`.
pub fn is_free(path: &Path) -> bool {
    seal::may_replace(path, SUBJECT)
        || seal::first_bytes(path, 64 << 10)
            .is_some_and(|bytes| bytes.is_empty() || is_from_first_release(&bytes))
}

/// Fails, before any work is done, if [`write()`] would.
pub fn ensure_writable(path: &Path) -> Result<()> {
    writing::try_output(path)?;
    ensure!(is_free(path), seal::refusal(path));
    Ok(())
}

/// Writes a sealed page. If there is a file at `path`, it must be an unedited page of ours.
pub fn write(path: &Path, html: &str) -> Result<()> {
    ensure_writable(path)?;
    writing::write(path, seal::apply(html.as_bytes(), SUBJECT, seal::HTML))
}
