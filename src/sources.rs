//! Finding the games in files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use shogi::Color;
use shogi::record::Record;

use crate::{reading, seal, writing};

const RECORD_EXTENSIONS: [&str; 12] =
    ["kif", "kifu", "ki2", "ki2u", "csa", "jkf", "psn", "pgn", "sfen", "usi", "jsonl", "xz"];
/// Files that may or may not be records. In a folder, one that holds no game is skipped in silence.
const TEXT_EXTENSIONS: [&str; 2] = ["txt", "json"];
const MAX_FOLDER_DEPTH: usize = 32;

/// One game, and where it came from.
#[derive(Clone)]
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
    match path.file_stem() {
        Some(name) if path != Path::new("-") => name.to_string_lossy().into_owned(),
        _ => "game".into(),
    }
}

/// A word that tells one game from another: its start, moves, winner, players and date. A review's KIF
/// has the same as its source, whatever has become of the comments, spaces and marks.
pub fn identity(record: &Record) -> String {
    let moves: Vec<String> = record.moves().into_iter().map(|mv| mv.to_usi()).collect();
    let headers =
        [record.player(Color::Black), record.player(Color::White), record.header("開始日時")];
    let letters =
        |text: Option<&str>| text.unwrap_or("").replace(|c: char| !c.is_alphanumeric(), "");
    let winner = record.winner().map_or(String::new(), |color| color.to_index().to_string());
    let parts = [record.start().sfen(), moves.join(" "), winner, headers.map(letters).join("\n")];
    seal::fingerprint(parts.join("\n"))
}

/// The games of one file, whose content has been read as `records`.
pub fn named(
    path: &Path,
    records: Vec<Result<Record>>,
) -> impl Iterator<Item = Result<Game>> + use<> {
    let stem = stem(path);
    let path = path.to_owned();
    let several = records.len() > 1;
    let digits = records.len().to_string().len();
    (1..).zip(records).map(move |(number, record)| {
        Ok(Game {
            record: record?,
            path: path.clone(),
            number: several.then_some(number),
            name: if several { format!("{stem}-{number:0digits$}") } else { stem.clone() },
        })
    })
}

/// The files that may hold games, and what kept the walk from finding others.
fn files_in(folder: &Path) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    let walk = walkdir::WalkDir::new(folder)
        .max_depth(MAX_FOLDER_DEPTH + 1)
        .follow_links(true)
        .sort_by_file_name();
    let visible = walk.into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    let (mut paths, mut errors) = (Vec::new(), Vec::new());
    for entry in visible {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            Ok(entry) if entry.file_type().is_dir() && entry.depth() > MAX_FOLDER_DEPTH => {
                let path = entry.path().display();
                errors.push(anyhow!("{path}: deeper than the limit of {MAX_FOLDER_DEPTH} folders"));
            }
            Ok(_) => {}
            Err(error) => errors.push(anyhow!("{error}")),
        }
    }
    paths.retain(|path| {
        // The coach's drills lie beside the games, and are none themselves.
        (has_extension(path, &RECORD_EXTENSIONS) || has_extension(path, &TEXT_EXTENSIONS))
            && !stem(path).ends_with(".drill")
    });
    (paths, errors)
}

/// Whether the file is named as the KIF of one of our reviews is.
fn is_review(path: &Path) -> bool {
    has_extension(path, &["kif", "kifu"]) && stem(path).ends_with(".review")
}

/// Whether the file that `review` was made from is among `stems`, which are folders with the names
/// of files in them. `NAME.review.kif`, `NAME-2.review.kif` and `NAME-2-3.review.kif` may all come from `NAME`.
fn has_source_beside(review: &Path, stems: &HashSet<(PathBuf, String)>) -> bool {
    let stem = stem(review);
    let mut names = std::iter::successors(stem.strip_suffix(".review"), |name| {
        let (rest, number) = name.rsplit_once('-')?;
        number.parse::<u32>().is_ok().then_some(rest)
    });
    names.any(|name| stems.contains(&(writing::folder_of(review).into(), name.into())))
}

/// The games under `folder`. The KIF of an earlier review is left out if its game is there too, or
/// if it lies in the subfolder `out`, where reviews are written.
fn in_folder(folder: &Path, out: Option<&Path>) -> impl Iterator<Item = Result<Game>> + use<> {
    let (paths, errors) = files_in(folder);
    among(folder, out, paths, errors)
}

/// [`in_folder`], given what the walk has found.
fn among(
    folder: &Path,
    out: Option<&Path>,
    mut paths: Vec<PathBuf>,
    errors: Vec<anyhow::Error>,
) -> impl Iterator<Item = Result<Game>> + use<> {
    let stems = paths.iter().map(|path| (writing::folder_of(path).into(), stem(path))).collect();
    let is_in_out = |path: &Path| {
        let parent = writing::folder_of(path);
        out.is_some_and(|out| {
            writing::is_same_file(out, parent) && !writing::is_same_file(out, folder)
        })
    };
    paths.retain(|path| !is_review(path) || !(has_source_beside(path, &stems) || is_in_out(path)));
    // Reviews come last, so that one whose game has been seen by then can be left out.
    paths.sort_by_key(|path| is_review(path));
    let has_reviews = paths.last().is_some_and(|path| is_review(path));
    let games = paths.into_iter().flat_map(|path| {
        let bytes = match reading::read(&path) {
            Ok(bytes) => bytes,
            Err(error) => return named(&path, vec![Err(error)]),
        };
        let mut records = reading::records_in(&bytes, &path);
        // A folder of games also holds other text.
        if !has_extension(&path, &RECORD_EXTENSIONS)
            && records.iter().all(Result::is_err)
            && !shogi::record::seems_a_record(&bytes)
        {
            records.clear();
        }
        named(&path, records)
    });
    let mut seen = HashSet::new();
    let new_games = games.filter(move |game| match game {
        Ok(game) if has_reviews => seen.insert(identity(&game.record)) || !is_review(&game.path),
        _ => true,
    });
    let mut all = errors.into_iter().map(Err).chain(new_games);
    let no_game = || Err(anyhow!("{}: no game record in this folder", folder.display()));
    let first = all.next().unwrap_or_else(no_game);
    std::iter::once(first).chain(all)
}

/// Every game under `path`, or what is wrong with it. `-` is standard input. A file is read when
/// its turn comes. `out` is where reviews are written.
pub fn games_at(path: &Path, out: Option<&Path>) -> Box<dyn Iterator<Item = Result<Game>>> {
    if path.is_dir() {
        Box::new(in_folder(path, out))
    } else {
        Box::new(named(path, reading::records(path)))
    }
}

/// As [`games_at`], but it leaves out the games that links lead to outside the folder.
pub fn games_inside(path: &Path) -> Box<dyn Iterator<Item = Result<Game>>> {
    let Some(folder) = path.canonicalize().ok().filter(|folder| folder.is_dir()) else {
        return games_at(path, None);
    };
    let (mut paths, errors) = files_in(path);
    paths.retain(|path| path.canonicalize().is_ok_and(|real| real.starts_with(&folder)));
    Box::new(among(path, None, paths, errors))
}

/// Every game under each of `paths`, or what is wrong with it.
pub fn games(paths: &[PathBuf]) -> impl Iterator<Item = Result<Game>> + use<> {
    Vec::from(paths).into_iter().flat_map(|path| games_at(&path, None))
}
