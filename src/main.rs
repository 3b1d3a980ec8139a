//! The `kansosen` program: a USI engine, and its subcommands.

mod analysis;
mod bench;
mod common;
mod selfplay;
mod tsume;

use std::io::{self, BufReader};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// A shogi engine that plays well and says why. With no subcommand, it speaks USI.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Search fixed positions, and print the speed and a signature of the search
    Bench(bench::Args),
    /// Answer JSON queries, one a line, from standard input
    Analysis(analysis::Args),
    /// Play games against itself, and write them as hcpe3
    Selfplay(selfplay::Args),
    /// Work on mate problems
    #[command(subcommand)]
    Tsume(tsume::Command),
}

fn run(command: Option<Command>) -> Result<()> {
    match command {
        None => {
            usi::run(BufReader::new(io::stdin()), io::stdout());
            Ok(())
        }
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Analysis(args)) => analysis::run(&args),
        Some(Command::Selfplay(args)) => selfplay::run(&args),
        Some(Command::Tsume(command)) => tsume::run(&command),
    }
}

fn main() -> ExitCode {
    // Silent unless asked: hosts never drain standard error.
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("KANSOSEN_LOG", "off")).init();
    match run(Cli::parse().command) {
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) =>
        {
            eprintln!("kansosen: {}", format!("{error:#}").replace(['\r', '\n'], " "));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
