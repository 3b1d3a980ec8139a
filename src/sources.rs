//! Finding the games in files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use shogi::record::Record;

use crate::files;

const RECORDS: [&str; 10] =
    ["kif", "kifu", "ki2", "ki2u", "csa", "jkf", "sfen", "usi", "jsonl", "xz"];
/// In a folder, such a file is passed over if it holds no game.
const PERHAPS_RECORDS: [&str; 2] = ["txt", "json"];
const DEEPEST_FOLDER: usize = 32;

/// One game, and where it came from.
pub struct Game {
    pub record: Record,
    pub path: PathBuf,
    /// Counted from 1, if the file has several games.
    pub number: Option<usize>,
    /// The file's name without its extension, and the game's number if the file has several.
    pub name: String,
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| known.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn stem(path: &Path) -> String {
    let name = path.file_stem().filter(|_| path != Path::new("-"));
    name.map_or("game".into(), |name| name.to_string_lossy().into_owned())
}

/// The games of one file, whose content has been read as `records`.
pub fn named(path: &Path, records: Vec<Result<Record>>) -> Vec<Result<Game>> {
    let (stem, digits) = (stem(path), records.len().to_string().len());
    let several = records.len() > 1;
    let name =
        |number: usize| if several { format!("{stem}-{number:0digits$}") } else { stem.clone() };
    (1..)
        .zip(records)
        .map(|(number, record)| {
            Ok(Game {
                record: record?,
                path: path.into(),
                number: several.then_some(number),
                name: name(number),
            })
        })
        .collect()
}

fn in_folder(folder: &Path) -> Vec<Result<Game>> {
    let walk = walkdir::WalkDir::new(folder)
        .max_depth(DEEPEST_FOLDER)
        .follow_links(true)
        .sort_by_file_name();
    let visible = walk.into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    let (mut paths, mut games) = (Vec::new(), Vec::new());
    for entry in visible {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => games.push(Err(anyhow!("{error}"))),
        }
    }
    paths.retain(|path| has_extension(path, &RECORDS) || has_extension(path, &PERHAPS_RECORDS));
    let stems: HashSet<(Option<&Path>, String)> =
        paths.iter().map(|path| (path.parent(), stem(path))).collect();
    // Our own output is not a new game while its source is there.
    let is_copy = |path: &Path| {
        let stem = stem(path);
        let Some(name) = stem.strip_suffix(".review") else { return false };
        let unnumbered = name
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map(|(name, _)| name);
        [Some(name), unnumbered]
            .into_iter()
            .flatten()
            .any(|name| stems.contains(&(path.parent(), name.to_owned())))
    };
    for path in paths.iter().filter(|path| !is_copy(path)) {
        let records = files::records(path);
        if has_extension(path, &RECORDS) || records.iter().any(Result::is_ok) {
            games.extend(named(path, records));
        }
    }
    if games.is_empty() {
        games.push(Err(anyhow!("{}: no game record in this folder", folder.display())));
    }
    games
}

/// Every game under `paths`, or what is wrong with it. `-` is standard input.
pub fn games(paths: &[PathBuf]) -> Vec<Result<Game>> {
    let of = |path: &PathBuf| {
        if path.is_dir() { in_folder(path) } else { named(path, files::records(path)) }
    };
    paths.iter().flat_map(of).collect()
}
