//! `kansosen bench`.

use std::time::Duration;

use anyhow::Result;
use engine::{Control, Limits};
use serde_json::json;
use shogi::Position;
use usi::Loader;

use crate::console::print;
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

pub fn run(args: &Args) -> Result<()> {
    let options = args.options.over(&[("MateThreads", 0)])?;
    let loader = Loader::new(&options)?;
    let mut engine = loader.engine(&options);
    let (mut playouts, mut evaluations, mut time, mut signature) = (0, 0, Duration::ZERO, 0);
    for text in POSITIONS.lines() {
        engine.clear();
        let report = engine.search(
            &Position::parse(text)?,
            &Limits::nodes(args.nodes),
            &Control::new(),
            |_| {},
        )?;
        playouts += report.playouts;
        evaluations += report.evaluations;
        time += report.elapsed;
        signature += report.evaluations + report.mate_stats.nodes + report.lines[0].visits;
    }
    let [playout_rate, evaluation_rate] =
        [playouts, evaluations].map(|count| (count as f64 / time.as_secs_f64()) as u64);
    let network = loader.description();
    if args.json {
        return print(json!({
            "network": network,
            "playouts": playouts,
            "evaluations": evaluations,
            "playouts_per_second": playout_rate,
            "evaluations_per_second": evaluation_rate,
            "signature": signature,
        }));
    }
    print(format!(
        "network      {network}\nplayouts     {playouts} ({playout_rate}/s)\nevaluations  {evaluations} ({evaluation_rate}/s)\nsignature    {signature}"
    ))
}
