//! `kansosen tsume`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{HumanCount, ProgressBar};
use mate::{Budget, Counting, Problem, Solution, Solver, Verdict};
use serde_json::json;
use shogi::Position;
use shogi::notation::Notation;

use crate::common::{self, OptionArgs, cores, print, usi_moves};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve a problem, and print the answer as composers write it
    Solve(SolveArgs),
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    En,
    Ja,
}

#[derive(clap::Args)]
pub struct SolveArgs {
    /// An SFEN, the argument of USI's `position`, or a file that holds one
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
    /// English with Western notation, or Japanese [default: the locale's]
    #[arg(long)]
    lang: Option<Language>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionArgs,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl Language {
    fn of_locale() -> Self {
        if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("ja")) {
            Self::Ja
        } else {
            Self::En
        }
    }

    fn describe(self, position: &Position, verdict: &Verdict<Solution>) -> String {
        let pick = |english: &str, japanese: &str| {
            if self == Self::Ja { japanese } else { english }.to_owned()
        };
        let Solution { line, shortest } = match verdict {
            Verdict::Mate(solution) => solution,
            Verdict::NoMate => return pick("No mate (proved).", "不詰（証明済み）"),
            Verdict::Unknown => {
                return pick("Unknown: the budget ran out.", "不明（制限内に解けませんでした）");
            }
        };
        let notation = if self == Self::Ja { Notation::Japanese } else { Notation::Western };
        let moves = notation.of_line(position, line);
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
}

pub fn run(Command::Solve(args): &Command) -> Result<()> {
    let settings = args.options.over(&[("Threads", cores())])?.settings();
    let mut position = common::position(&args.position)?;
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
    if !args.json {
        return print(args.lang.unwrap_or_else(Language::of_locale).describe(&position, &verdict));
    }
    let (name, line, shortest) = match &verdict {
        Verdict::Mate(solution) => ("mate", usi_moves(&solution.line), solution.shortest),
        Verdict::NoMate => ("no_mate", Vec::new(), false),
        Verdict::Unknown => ("unknown", Vec::new(), false),
    };
    print(json!({ "verdict": name, "line": line, "shortest": shortest, "nodes": solver.nodes() }))
}
