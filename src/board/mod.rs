//! `kansosen board`.

mod engines;
mod follower;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use extensions::Language;
use web::{BoardSettings, LiveBoard};

use crate::flags::{JudgeArgs, Lang, OptionArgs, assignment};
use crate::{console, data_folder, interrupt, sources};
use engines::Engines;
pub use follower::Follower;

const MAX_GAMES: usize = 10_000;

#[derive(clap::Args)]
pub struct Args {
    /// A record file, or a folder of them [default: your last work]
    games: Option<PathBuf>,
    /// Listen on this port [default: any that is free]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// English or Japanese, until the page is told otherwise [default: the locale's]
    #[arg(long)]
    lang: Option<Lang>,
    /// Offer this USI engine as the judge of positions
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Set an option of that engine; may be given several times
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, requires = "engine")]
    engine_option: Vec<(String, String)>,
    #[command(flatten)]
    options: OptionArgs,
}

fn settings(port: u16, language: Language) -> Result<BoardSettings> {
    Ok(BoardSettings { port, language, data_folder: data_folder::path()?, games: Vec::new() })
}

pub fn run(args: &Args) -> Result<()> {
    let mut settings = settings(args.port, Lang::or_locale(args.lang))?;
    if let Some(path) = &args.games {
        let mut games: Vec<_> = sources::games_inside(path).take(MAX_GAMES + 1).collect();
        ensure!(
            games.len() <= MAX_GAMES,
            "{}: more than the limit of {MAX_GAMES} games",
            path.display()
        );
        if games.iter().all(Result::is_err) {
            return games.swap_remove(0).map(drop);
        }
        let entry = |game: Result<sources::Game>| {
            game.map(|it| (it.name, it.record)).map_err(|error| format!("{error:#}"))
        };
        settings.games = games.into_iter().map(entry).collect();
    }
    let judge = JudgeArgs {
        nodes: None,
        engine: args.engine.clone(),
        engine_option: args.engine_option.clone(),
    };
    let engines = Engines::new(args.options.on_every_core()?, judge)?;
    let board = LiveBoard::start(settings, Arc::new(engines))?;
    console::print_if_read(board.address())?;
    if !args.no_open {
        // The address is printed, so a machine without a browser has lost nothing.
        let address = board.address();
        std::thread::spawn(move || opener::open_browser(address));
    }
    interrupt::watch()?;
    while !interrupt::happened() {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}
