//! The page of `--player`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use extensions::Language;
use extensions::review::{Digest, PlayerReport};
use shogi::Color;
use shogi::record::Record;
use shogi::text::excerpt;

use super::inputs::Inputs;
use crate::namer::{Namer, safe_name};
use crate::{seal, writing};

pub struct PlayerPage {
    report: PlayerReport,
    language: Language,
    pub path: PathBuf,
    subject: String,
    /// The pages of the reviewed games that are not this player's.
    pub not_counted: Vec<String>,
}

/// The path from `folder` to `page`, with `/` between its parts.
fn link(folder: &Path, page: &Path) -> String {
    let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let relative =
        pathdiff::diff_paths(absolute(page), absolute(folder)).unwrap_or_else(|| page.into());
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A misspelt name is refused before any game is reviewed.
pub fn ensure_has_game(name: &str, inputs: &Inputs, language: Language) -> Result<()> {
    let report = PlayerReport::new(name, language);
    let mut records = inputs.games().flatten().map(|game| game.record).peekable();
    let Some(first) = records.peek() else { return Ok(()) };
    let names: Vec<_> =
        Color::iter().filter_map(|color| first.player(color)).map(excerpt).collect();
    if !records.any(|record| report.side_in(&record).is_some()) {
        bail!("--player: no game is {}'s; the first one names {names:?}", excerpt(name));
    }
    Ok(())
}

impl PlayerPage {
    pub fn claim(namer: &mut Namer, folder: &Path, name: &str, language: Language) -> Self {
        let subject = seal::fingerprint(Record::identity_of(name));
        let [path] = namer.claim(folder, &safe_name(name), [".player.html"], |path| {
            seal::may_replace(path, &subject)
        });
        Self {
            report: PlayerReport::new(name, language),
            language,
            path,
            subject,
            not_counted: Vec::new(),
        }
    }

    pub fn side_in(&self, record: &Record) -> Option<Color> {
        self.report.side_in(record)
    }

    pub fn add(&mut self, record: &Record, digest: &Digest, page: &Path) {
        if self.side_in(record).is_none() {
            self.not_counted.push(page.display().to_string());
        }
        self.report.add(record, digest, &link(writing::folder_of(&self.path), page));
    }

    /// With `has_errors`, the page says that games may be missing.
    pub fn write(mut self, has_errors: bool) -> Result<()> {
        if has_errors {
            self.report.mark_incomplete();
        }
        seal::ensure_may_replace(&self.path, &self.subject)?;
        let title = self.report.title();
        let page = web::document_page(&self.report.into_document(), &title, self.language);
        writing::write(&self.path, seal::apply(page.as_bytes(), &self.subject, seal::HTML))
    }
}
