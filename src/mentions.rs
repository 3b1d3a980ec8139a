//! `kansosen fit-mentions`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use engine::Control;
use extensions::analysis::Request;
use extensions::commentary::mention::{self, Commented};
use serde::de::DeserializeOwned;

use crate::analysts::Setup;
use crate::console::{print, progress_sink};
use crate::flags::{JudgeArgs, OptionArgs};
use crate::{reading, writing};

/// About what the inner nodes of a commented tree get, with the embedded network.
const PLAYOUTS: u64 = 300;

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
    let text = shogi::text::decode(&reading::read(path)?);
    let items = serde_json::Deserializer::from_str(&text).into_iter();
    items.collect::<Result<_, _>>().with_context(|| path.display().to_string())
}

pub fn run(args: &Args) -> Result<()> {
    let games: Vec<Game> = json_lines(&args.games)?;
    let mut comments: Vec<Commented> = json_lines(&args.mentions)?;
    for (number, comment) in (1..).zip(&mut comments) {
        let game = |id: &str| {
            games.iter().find(|game| game.id == id).map(|game| (&*game.start, &*game.moves))
        };
        comment.locate(game).with_context(|| {
            format!("{}:{number}: there is no such game or ply", args.mentions.display())
        })?;
    }
    let mut analysts =
        Setup::load(&args.options.on_every_core()?)?.analysts(&JudgeArgs::default())?;
    let control = Control::new();
    let sink = progress_sink("");
    let request =
        Request::new(analysts[0].affordable_playouts(PLAYOUTS), &control).with_sink(&sink);
    let fitted = mention::fit(&mut analysts, &comments, request)?;
    // This clears the progress bar.
    drop(sink);
    writing::write(&args.out, fitted.json)?;
    print(fitted.table.trim_end())
}
