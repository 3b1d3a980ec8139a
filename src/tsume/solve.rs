//! `kansosen tsume solve`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use extensions::{Language, json};
use indicatif::{HumanCount, ProgressBar};
use mate::{Budget, Counting, Problem, Solution, Solver, Verdict};
use serde_json::json;
use shogi::Position;

use crate::common::{OptionArgs, OutputArgs, cores, print, seconds};
use crate::files;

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

fn describe(language: Language, position: &Position, verdict: &Verdict<Solution>) -> String {
    let pick = |english: &str, japanese: &str| language.pick(english, japanese).to_owned();
    let Solution { line, shortest } = match verdict {
        Verdict::Mate(solution) => solution,
        Verdict::NoMate => return pick("No mate (proved).", "不詰（証明済み）"),
        Verdict::Unknown => {
            return pick("Unknown: the budget ran out.", "不明（制限内に解けませんでした）");
        }
    };
    let moves = language.notation().of_line(position, line);
    let rows: Vec<String> = moves.chunks(8).map(|row| row.join(" ")).collect();
    let ending = pick(
        &format!("Mate in {} (proved).", line.len()),
        &format!("まで{}手詰（証明済み）", line.len()),
    );
    let caveat = pick(
        " A shorter line, or a longer defence, may exist.",
        "\n最短・最長の手順であることは未確認です。",
    );
    format!("{}\n{ending}{}", rows.join("\n"), if *shortest { "" } else { &caveat })
}

pub fn run(args: &Args) -> Result<()> {
    let settings = args.options.over(&[("Threads", cores())])?.settings();
    // A diagram's moves are its solution, while a game's lead to the problem.
    let mut position = files::position_of(&args.position, |record| {
        if record.handicap().is_some() { record.end() } else { record.start() }
    })?;
    // A diagram without the attacker's king is a composed problem, and may leave the defender's hand unsaid.
    if position.king(position.turn()).is_none() {
        position = position.with_spare_pieces_to_defender();
    }
    let problem = Problem::new(&position).context("the side to move has no king to mate")?;
    let deadline = args.seconds.and_then(|time| Instant::now().checked_add(time));
    let budget = Budget { nodes: args.nodes, deadline, stop: None, shortening: Some(args.shorten) };

    let (mut solver, spinner) =
        (Solver::with_threads(settings.memory, settings.threads), ProgressBar::new_spinner());
    let verdict = solver.solve(&problem, Counting::Composers, budget, |progress| {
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
    });
    spinner.finish_and_clear();
    if !args.output.json {
        return print(describe(args.output.language(), &position, &verdict));
    }
    let (name, line, shortest) = match &verdict {
        Verdict::Mate(solution) => ("mate", json::moves(&solution.line), solution.shortest),
        Verdict::NoMate => ("no_mate", json!([]), false),
        Verdict::Unknown => ("unknown", json!([]), false),
    };
    print(json!({ "verdict": name, "line": line, "shortest": shortest, "nodes": solver.nodes() }))
}
