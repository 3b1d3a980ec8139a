//! The `kansosen` program: a USI engine, and its subcommands.

mod analysis;
mod analysts;
mod answer;
mod bench;
mod board;
mod book;
mod coach;
mod console;
mod data_folder;
mod doctor;
mod explain;
mod failures;
mod flags;
mod interrupt;
mod mentions;
mod model;
mod named_page;
mod namer;
mod position_arg;
mod reading;
mod review;
#[cfg(test)]
mod schema;
mod seal;
mod selfplay;
mod skill;
mod sources;
mod stamp;
mod tsume;
mod writing;

use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

/// A shogi engine that plays well and says why. With no subcommand, it speaks USI.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Records dropped on the program: reviews them, and opens the page
    dropped: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Search fixed positions, and print the speed and a signature of the search
    Bench(bench::Args),
    /// Say which kernels and GPU providers work here, and how to get the others
    Doctor(doctor::Args),
    /// List and install models; `kansosen model get` installs the strong one
    #[command(subcommand)]
    Model(model::Command),
    /// Answer JSON queries, one a line, from standard input
    Analysis(analysis::Args),
    /// Say what is threatened in a position, which pieces matter, and why the best move is best
    Explain(explain::Args),
    /// Review games: writes a page and an annotated KIF for each
    Review(review::Args),
    /// Open a board in the browser, to go over a game with the engine, or to play it
    Board(board::Args),
    /// Make an opening book from games, with a score for each move
    Book(book::Args),
    /// Find what a player keeps doing wrong, and make drills from their games
    Coach(coach::Args),
    /// Play games against itself, and write them as hcpe3
    Selfplay(selfplay::Args),
    /// Work on mate problems
    #[command(subcommand)]
    Tsume(tsume::Command),
    /// Learn and apply rules that set players apart
    #[command(subcommand)]
    Skill(skill::Command),
    /// Fit the models of what a commentator would mention; `python -m train refit` runs it
    #[command(hide = true)]
    FitMentions(mentions::Args),
}

fn run(Cli { command, dropped }: Cli) -> Result<()> {
    match command {
        None if !dropped.is_empty() => review::dropped(dropped),
        None => {
            usi::run(BufReader::new(io::stdin()), io::stdout(), board::Follower::start);
            Ok(())
        }
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Board(args)) => board::run(&args),
        Some(Command::Book(args)) => book::run(&args),
        Some(Command::Coach(args)) => coach::run(&args),
        Some(Command::Doctor(args)) => doctor::run(&args),
        Some(Command::Analysis(args)) => analysis::run(&args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::FitMentions(args)) => mentions::run(&args),
        Some(Command::Model(command)) => model::run(&command),
        Some(Command::Review(args)) => review::run(&args),
        Some(Command::Selfplay(args)) => selfplay::run(&args),
        Some(Command::Skill(command)) => skill::run(&command),
        Some(Command::Tsume(command)) => tsume::run(&command),
    }
}

/// A mistake in the arguments becomes one line, like any other error.
fn parse() -> Result<Cli> {
    Cli::try_parse().map_err(|error| {
        if !error.use_stderr()
            || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        {
            error.exit();
        }
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or("");
        anyhow!("{} (see --help)", cause.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}

fn main() -> ExitCode {
    // Silent unless asked: hosts never drain standard error.
    let logger =
        env_logger::Logger::from_env(env_logger::Env::new().filter_or("KANSOSEN_LOG", "off"));
    let level = logger.filter();
    usi::install_logger(Box::new(logger), level);
    match parse().and_then(run) {
        Err(error) if !console::is_broken_pipe(&error) => {
            failures::complain(&error);
            if interrupt::happened() { interrupt::EXIT_STATUS.into() } else { ExitCode::FAILURE }
        }
        _ => ExitCode::SUCCESS,
    }
}
