//! `kansosen tsume`.

mod judge;
mod problems;
mod solve;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve a problem, and print the answer as composers write it
    Solve(solve::Args),
    /// Prove problems sound, or show their faults
    Check(judge::Args),
    /// Score the beauty of problems, move by move
    Score(judge::ScoreArgs),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Solve(args) => solve::run(args),
        Command::Check(args) => judge::check(args),
        Command::Score(args) => judge::score(args),
    }
}
