//! The flags of `kansosen review`.

use std::path::PathBuf;

use crate::flags::{JudgeArgs, OptionArgs, OutputArgs};

#[derive(clap::Args, Default)]
pub struct Args {
    /// Record files or folders; `-` is standard input
    pub(super) games: Vec<PathBuf>,
    /// Review the game on the clipboard
    #[arg(long)]
    pub(super) clipboard: bool,
    /// Where the results go [default: beside each game]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Show this player's side first, and also write one page on their games
    #[arg(long, value_name = "NAME")]
    pub(super) player: Option<String>,
    /// Also review the games that an earlier run has finished with the same settings
    #[arg(long)]
    pub(super) again: bool,
    /// Open the page in the browser: the player's, or the first game's
    #[arg(long)]
    pub(super) open: bool,
    #[command(flatten)]
    pub(super) judge: JudgeArgs,
    #[command(flatten)]
    pub(super) output: OutputArgs,
    #[command(flatten)]
    pub(super) options: OptionArgs,
}
