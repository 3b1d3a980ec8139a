//! `kansosen tsume solve`.

use std::time::{Duration, Instant};

use anyhow::Result;
use extensions::tsume::{Answer, problem_in};
use indicatif::{HumanCount, ProgressBar};
use mate::{Budget, Solver};

use crate::console::{print, print_json};
use crate::flags::{OptionArgs, OutputArgs, seconds};
use crate::position_arg::PositionArg;

#[derive(clap::Args)]
pub struct Args {
    /// An SFEN, the argument of USI's `position`, or a record file
    #[arg(required = true)]
    position: Vec<String>,
    /// Give up after this long [default: never]
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
    /// Give up after this many positions [default: never]
    #[arg(long)]
    nodes: Option<u64>,
    /// Seconds spent on shortening a mate once it is proved
    #[arg(long, value_parser = seconds, default_value = "10", value_name = "SECONDS")]
    shorten: Duration,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.options.on_every_core()?;
    let position = PositionArg::read(&args.position)?.chosen_by(|record| problem_in(record).0)?;
    let deadline = args.seconds.and_then(|time| Instant::now().checked_add(time));
    let budget = Budget { nodes: args.nodes, deadline, stop: None, shortening: Some(args.shorten) };

    let mut solver = Solver::with_threads(options.memory(), options.threads());
    let spinner = ProgressBar::new_spinner();
    let answer = Answer::new(&mut solver, position, budget, |progress| {
        let found = if progress.line.is_empty() {
            String::new()
        } else {
            format!(", shortening a mate in {}", progress.line.len())
        };
        spinner.set_message(format!(
            "{} positions, table {}% full{found}",
            HumanCount(progress.nodes),
            progress.fill / 10
        ));
    })?;
    spinner.finish_and_clear();
    if !args.output.json {
        return print(answer.to_text(args.output.language()));
    }
    print_json(&answer.to_json())
}
