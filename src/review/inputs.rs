//! The games that `review` was given.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::reading;
use crate::sources::{self, Game};

const CLIPBOARD: &str = "clipboard";

enum Input {
    /// A file or a folder, which is read when its turn comes.
    OnDisk(PathBuf),
    /// What can be read only once: a pipe, or the clipboard.
    Held(Vec<Result<Game>>),
}

pub struct Inputs {
    list: Vec<Input>,
    /// Where the reviews go, if not beside their games.
    out: Option<PathBuf>,
}

/// Each game is named by its date, since it has no file.
fn from_clipboard() -> Vec<Result<Game>> {
    let text = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
    let records = match text.context("the clipboard cannot be read") {
        Ok(text) => reading::records_in(text.as_bytes(), Path::new(CLIPBOARD)),
        Err(error) => vec![Err(error)],
    };
    let dated = |mut game: Game| {
        let date = game.record.header("開始日時").unwrap_or("");
        let digits: String = date.chars().filter(char::is_ascii_digit).take(14).collect();
        if !digits.is_empty() {
            game.name = format!("{}-{digits}", game.name);
        }
        game
    };
    sources::named(Path::new(CLIPBOARD), records).map(|game| game.map(dated)).collect()
}

impl Inputs {
    /// With neither `paths` nor the clipboard, standard input is read.
    pub fn new(paths: &[PathBuf], clipboard: bool, out: Option<PathBuf>) -> Result<Self> {
        let input = |path: &PathBuf| {
            if path != Path::new("-") && (path.is_file() || path.is_dir()) {
                Input::OnDisk(path.clone())
            } else {
                Input::Held(sources::games_at(path, None).collect())
            }
        };
        let mut list: Vec<Input> = paths.iter().map(input).collect();
        if clipboard {
            list.push(Input::Held(from_clipboard()));
        } else if list.is_empty() {
            let is_piped = !std::io::stdin().is_terminal();
            ensure!(is_piped, "give a record file or a folder, or --clipboard");
            list.push(input(&"-".into()));
        }
        Ok(Self { list, out })
    }

    /// Every game, or what is wrong with it. One file at a time is in memory.
    pub fn games(&self) -> impl Iterator<Item = Result<Game>> {
        self.list.iter().flat_map(|input| -> Box<dyn Iterator<Item = Result<Game>>> {
            match input {
                Input::OnDisk(path) => sources::games_at(path, self.out.as_deref()),
                Input::Held(games) => Box::new(games.iter().map(|game| match game {
                    Ok(game) => Ok(game.clone()),
                    Err(error) => Err(anyhow::anyhow!("{error:#}")),
                })),
            }
        })
    }
}
