//! `kansosen bench`.

use std::time::Duration;

use anyhow::Result;
use engine::{Control, Limits, Report};
use schemars::JsonSchema;
use serde::Serialize;
use shogi::Position;
use usi::Options;

use crate::analysts::Setup;
use crate::console::{print, print_json};
use crate::flags::OptionArgs;

const POSITIONS: &str = include_str!("../benches/positions.txt");

#[derive(clap::Args)]
pub struct Args {
    /// Playouts for each position
    #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionArgs,
}

/// The speed of a search of fixed positions.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "bench")]
pub struct BenchJson {
    network: String,
    playouts: u64,
    evaluations: u64,
    playouts_per_second: u64,
    evaluations_per_second: u64,
    /// It changes only if the search, the network or the instruction set does.
    signature: u64,
}

fn measure(setup: &Setup, limits: &Limits) -> Result<BenchJson> {
    let mut engine = setup.engine();
    let mut reports = Vec::new();
    for text in POSITIONS.lines() {
        engine.clear();
        reports.push(engine.search(&Position::parse(text)?, limits, &Control::new(), |_| {})?);
    }
    let total = |count: fn(&Report) -> u64| reports.iter().map(count).sum::<u64>();
    let playouts = total(|report| report.playouts);
    let evaluations = total(|report| report.evaluations);
    let seconds = reports.iter().map(|report| report.elapsed).sum::<Duration>().as_secs_f64();
    Ok(BenchJson {
        network: setup.model.description(),
        playouts,
        evaluations,
        playouts_per_second: (playouts as f64 / seconds) as u64,
        evaluations_per_second: (evaluations as f64 / seconds) as u64,
        signature: evaluations + total(|report| report.mate_stats.nodes + report.lines[0].visits),
    })
}

pub fn run(args: &Args) -> Result<()> {
    let setup = Setup::load(&args.options.applied_to(Options::default().without_mate_threads())?)?;
    let bench = measure(&setup, &Limits::nodes(args.nodes))?;
    if args.json {
        return print_json(&bench);
    }
    print(format!("network      {}", bench.network))?;
    print(format!("playouts     {} ({}/s)", bench.playouts, bench.playouts_per_second))?;
    print(format!("evaluations  {} ({}/s)", bench.evaluations, bench.evaluations_per_second))?;
    print(format!("signature    {}", bench.signature))
}
