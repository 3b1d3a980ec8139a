//! `kansosen fit-mentions`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use extensions::mention::{self, Commented};
use serde::de::DeserializeOwned;

use crate::console::{print, progress_bar};
use crate::files;
use crate::flags::OptionArgs;

#[derive(clap::Args)]
pub struct Args {
    /// JSON lines with id, start and moves
    games: PathBuf,
    /// JSON lines with game, ply, split and lines
    mentions: PathBuf,
    /// Where the weights go
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    options: OptionArgs,
}

#[derive(serde::Deserialize)]
struct Game {
    id: String,
    start: String,
    moves: Vec<String>,
}

fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = shogi::text::decode(&files::read(path)?);
    let items = serde_json::Deserializer::from_str(&text).into_iter();
    items.collect::<Result<_, _>>().with_context(|| path.display().to_string())
}

pub fn run(args: &Args) -> Result<()> {
    let (games, mut comments): (Vec<Game>, Vec<Commented>) =
        (json_lines(&args.games)?, json_lines(&args.mentions)?);
    for (number, comment) in (1..).zip(&mut comments) {
        let game = |id: &str| {
            games.iter().find(|game| game.id == id).map(|game| (&*game.start, &*game.moves))
        };
        comment.locate(game).with_context(|| {
            format!("{}:{number}: there is no such game or ply", args.mentions.display())
        })?;
    }
    let bar = progress_bar(comments.len(), "");
    let (weights, table) = mention::fit(&mut args.options.desks()?, &comments, &|| bar.inc(1))?;
    drop(bar);
    files::write(&args.out, weights)?;
    print(table.trim_end())
}
