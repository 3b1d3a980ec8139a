//! The mate solver on tab-separated files whose first columns are an id and an SFEN.

#[path = "../../mate/tests/replay/mod.rs"]
mod replay;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use mate::{Budget, Counting, Problem, Solver, Verdict};
use shogi::Position;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[arg(long, default_value_t = 3.0)]
    seconds: f64,
    #[arg(long)]
    nodes: Option<u64>,
    #[arg(long)]
    depth: Option<u16>,
    #[arg(long, default_value_t = 1024)]
    megabytes: usize,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Play each proof against every defence, outside the time measured
    #[arg(long)]
    replay: bool,
    /// Report the length of the answer line rather than of the first proof
    #[arg(long, value_parser = ["game", "composers"])]
    line: Option<String>,
}

struct Answer {
    verdict: &'static str,
    plies: usize,
    /// No shorter mate exists.
    shortest: bool,
}

fn decide(solver: &mut Solver, problem: &Problem, args: &Args) -> Answer {
    let deadline = Some(Instant::now() + Duration::from_secs_f64(args.seconds));
    let budget = Budget { nodes: args.nodes, deadline, ..Budget::default() };
    let mate = |plies, shortest| Answer { verdict: "mate", plies, shortest };
    let no_mate = |verdict| Answer { verdict, plies: 0, shortest: false };
    let Some(counting) = &args.line else {
        return match solver.prove(problem, args.depth, budget) {
            Verdict::Mate(found) => mate(found.plies.into(), false),
            Verdict::NoMate => no_mate("nomate"),
            Verdict::Unknown => no_mate("unknown"),
        };
    };
    let counting = if counting == "game" { Counting::Game } else { Counting::Composers };
    match solver.solve(problem, counting, budget, |_| {}) {
        Verdict::Mate(found) => mate(found.line.len(), found.shortest),
        Verdict::NoMate => no_mate("nomate"),
        Verdict::Unknown => no_mate("unknown"),
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut solver = Solver::with_threads(args.megabytes << 20, args.threads);
    let mut verdicts = std::collections::BTreeMap::<_, usize>::new();
    let mut total = Duration::ZERO;
    println!("id\tverdict\tplies\tshortest\tnodes\tms\treplayed");
    for file in &args.files {
        for row in std::fs::read_to_string(file)
            .with_context(|| file.display().to_string())?
            .lines()
            .skip(1)
        {
            let mut columns = row.split('\t');
            let (id, sfen) =
                columns.next().zip(columns.next()).context("a row needs an id and an SFEN")?;
            let position = Position::parse(sfen).context(id.to_owned())?;
            let nodes_before = solver.nodes();
            let started = Instant::now();
            solver.clear();
            let Answer { verdict, plies, shortest } =
                decide(&mut solver, &Problem::new(&position).context("no king")?, args);
            let nodes = solver.nodes() - nodes_before;
            let time = started.elapsed();
            let replayed = if args.replay && plies > 0 {
                replay::replay(&mut solver, &position, plies as u16)
                    .map_err(|cause| anyhow!("{id}: {cause}"))?
            } else {
                0
            };
            println!(
                "{id}\t{verdict}\t{plies}\t{shortest}\t{nodes}\t{:.2}\t{replayed}",
                time.as_secs_f64() * 1e3
            );
            *verdicts.entry(verdict).or_default() += 1;
            total += time;
        }
    }
    eprintln!("{verdicts:?} in {total:.2?}");
    Ok(())
}
