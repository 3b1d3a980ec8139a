//! The measurements behind docs/benchmarks.md. Run `cargo bench --bench measure -- --help`.

mod beginner;
mod critical;
mod feed;
mod gate;
mod invented;
mod levels;
mod solver;
mod speed;
mod threads;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Added by `cargo bench`
    #[arg(long, hide = true, global = true)]
    bench: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// The native backend and the search against ONNX Runtime, on one core
    Speed(speed::Args),
    /// How well the search feeds a simulated GPU
    Feed(feed::Args),
    /// Playouts for 1 to 32 threads, with a backend that only waits
    Threads(threads::Args),
    /// The mate solver on a collection of problems
    Solver(solver::Args),
    /// Picks positions shortly before long mates, for `gate`
    Critical(critical::Args),
    /// The four mate gates at equal time
    Gate(gate::Args),
    /// The levels: fitting them to amateurs' games, and measuring them
    #[command(subcommand)]
    Levels(levels::Command),
}

fn positions() -> impl Iterator<Item = shogi::Position> {
    include_str!("../positions.txt")
        .lines()
        .map(|line| shogi::Position::parse(line).expect("a valid position"))
}

fn main() -> Result<()> {
    match Cli::parse().command {
        Some(Command::Speed(args)) => speed::run(&args),
        Some(Command::Feed(args)) => feed::run(&args),
        Some(Command::Threads(args)) => threads::run(&args),
        Some(Command::Solver(args)) => solver::run(&args),
        Some(Command::Critical(args)) => critical::run(&args),
        Some(Command::Gate(args)) => gate::run(&args),
        Some(Command::Levels(command)) => levels::run(&command),
        None => Ok(<Cli as clap::CommandFactory>::command().print_help()?),
    }
}
