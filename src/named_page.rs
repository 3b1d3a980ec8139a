//! A page whose path the user gives, as with `--html`.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::{seal, writing};

const SUBJECT: &str = "report";

/// Version 0.1.0 put no seal on its pages.
fn is_from_first_release(beginning: &[u8]) -> bool {
    let text = String::from_utf8_lossy(beginning);
    text.starts_with("<!doctype html>\n<html lang=")
        && text.contains("This page needs JavaScript. このページには JavaScript が必要です。")
        && !text.contains(r#"id="data">{"start":"#)
}

/// Whether nothing would be lost by writing a page at `path`.
pub fn is_free(path: &Path) -> bool {
    seal::may_replace(path, SUBJECT)
        || seal::beginning(path, 64 << 10)
            .is_some_and(|bytes| bytes.is_empty() || is_from_first_release(&bytes))
}

/// Fails, before any work is done, if [`write()`] would.
pub fn try_first(path: &Path) -> Result<()> {
    writing::try_output(path)?;
    ensure!(is_free(path), seal::refusal(path));
    Ok(())
}

/// Replaces only an unedited page of ours.
pub fn write(path: &Path, html: &str) -> Result<()> {
    try_first(path)?;
    writing::write(path, seal::apply(html.as_bytes(), SUBJECT, seal::HTML))
}
