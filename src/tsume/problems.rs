//! Finding the problems in files and folders, and keeping track of those that are refused.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use extensions::tsume::Composition;

use crate::failures::{Failures, warn_of};
use crate::reading;
use crate::sources::{self, Game};

/// What could not be read or judged.
#[derive(Default)]
pub struct Refusals {
    pub failures: Failures,
    /// The same errors for a page, which people share: they name no folder of the user's.
    pub on_page: Vec<String>,
}

/// `text` without the folders in the path that the user `typed`. What lies below them stays.
fn without_folders(text: &str, typed: &Path) -> String {
    let is_folder = typed.is_dir();
    if is_folder && let Some(cause) = text.strip_prefix(&format!("{}:", typed.display())) {
        return format!("{}:{cause}", typed.file_name().unwrap_or(".".as_ref()).display());
    }
    let folder = if is_folder { typed } else { typed.parent().unwrap_or(typed) };
    text.replacen(&folder.join("").display().to_string(), "", 1)
}

/// The problem in `game`. It is named by its path from the working folder, `here`, so that it
/// has one name however the user `typed` that path.
fn composition_of(game: &Game, typed: &Path, here: &Path) -> Result<Composition> {
    warn_of(&game.record, &game.path);
    reading::refuse_foul(&game.record, &game.path)?;
    let numbered = |path: &Path| match game.number {
        Some(number) => format!("{}#{number}", path.display()),
        None => path.display().to_string(),
    };
    let full = game.path.canonicalize().unwrap_or_else(|_| game.path.clone());
    let name = numbered(full.strip_prefix(here).unwrap_or(&full));
    let problem = Composition::of_record(&name, &game.record).context(numbered(&game.path))?;
    Ok(problem.with_name_on_page(without_folders(&numbered(&game.path), typed)))
}

/// The problems under `paths`. Those that cannot be read are added to `refusals`.
pub fn in_files(paths: &[PathBuf], refusals: &mut Refusals) -> Vec<Composition> {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let mut problems = Vec::new();
    for typed in paths {
        for game in sources::games_at(typed, None) {
            let problem = game.and_then(|game| composition_of(&game, typed, &here));
            if let Err(error) = &problem {
                refusals.on_page.push(without_folders(&format!("{error:#}"), typed));
            }
            problems.extend(refusals.failures.note(problem));
        }
    }
    problems
}
