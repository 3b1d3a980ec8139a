//! How often each gate finds a right move in the positions that `critical` picks.
//!
//! In an `attack` position a move is right if df-pn mates every reply. In a `defend` position it
//! is right if df-pn then finds no mate for the opponent.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use engine::{Clock, Control, Decision, Engine, Limits, MateGate, Settings};
use mate::Solver;
use shogi::Position;

use crate::critical::Judge;

const GATES: [(&str, MateGate); 4] = [
    ("network", MateGate::Network),
    ("fixed5", MateGate::Fixed5),
    ("all", MateGate::All),
    ("off", MateGate::Off),
];
const JUDGING_NODES: u64 = 10_000;

#[derive(clap::Args)]
pub struct Args {
    /// The output of `critical`
    positions: PathBuf,
    /// The time for a move. Search and df-pn share one thread
    #[arg(long, default_value_t = 50)]
    milliseconds: u64,
    #[arg(long, value_delimiter = ',', default_value = "network,fixed5,all,off")]
    gates: Vec<String>,
    #[arg(long)]
    model: Option<PathBuf>,
}

#[derive(Default, Clone)]
struct Tally {
    /// Defending, then attacking.
    right: [usize; 2],
    /// Positions where it alone, or the first gate alone, was right.
    alone: [usize; 2],
    /// Searches that ended in a proof, either way.
    proved: usize,
    playouts: u64,
    time: Duration,
}

pub fn run(args: &Args) -> Result<()> {
    let model = args.model.as_deref().map_or(Ok(nn::Model::embedded()), nn::Model::load)?;
    let backend: Arc<dyn nn::Backend> = Arc::new(nn::Native::new(&model, Default::default())?);
    let gates: Vec<_> = GATES
        .into_iter()
        .filter(|(name, _)| args.gates.iter().any(|wanted| wanted == name))
        .collect();
    let engine = |&(_, gate): &(&str, MateGate)| {
        let mut settings = Settings::for_model(model.profile());
        (settings.gate, settings.mate_threads, settings.memory) = (gate, 0, 64 << 20);
        Engine::new(vec![Arc::clone(&backend)], settings)
    };
    let mut engines: Vec<Engine> = gates.iter().map(engine).collect();
    let clock = Clock::fixed(Duration::from_millis(args.milliseconds));

    let mut judge = Judge(Solver::new(16 << 20), JUDGING_NODES);
    let (mut tallies, mut counts) = (vec![Tally::default(); gates.len()], [0, 0]);
    for line in std::fs::read_to_string(&args.positions)?.lines() {
        let (task, sfen) = line.split_once(' ').context("a line is a task and an SFEN")?;
        let (position, attacking) = (Position::parse(sfen)?, task == "attack");
        let (mut judged, mut first) = (HashMap::new(), None);
        counts[usize::from(attacking)] += 1;
        judge.0.clear();
        for (engine, tally) in engines.iter_mut().zip(&mut tallies) {
            let control = Control::new();
            engine.clear();
            control.start_clock(clock);
            let report = engine.search(&position, &Limits::default(), &control, |_| {})?;
            let Decision::Play(mv) = report.decision() else { continue };
            let is_right = || {
                if attacking {
                    judge.starts_mate(&position, mv)
                } else {
                    !judge.allows_mate(&position, mv)
                }
            };
            let right = *judged.entry(mv).or_insert_with(is_right);
            tally.right[usize::from(attacking)] += usize::from(right);
            tally.alone[usize::from(!right)] += usize::from(right != *first.get_or_insert(right));
            tally.proved +=
                usize::from(!matches!(report.lines[0].score, engine::Score::WinRate(_)));
            tally.playouts += report.playouts;
            tally.time += report.elapsed;
        }
    }
    let total = counts[0] + counts[1];
    println!(
        "| Gate | Right, of {total} | Starts a mate, of {} | Avoids one, of {} | Better, worse than the first | Proved | Playouts/s |",
        counts[1], counts[0]
    );
    println!("|---|---|---|---|---|---|---|");
    for (
        (name, _),
        Tally { right: [avoids, starts], alone: [better, worse], proved, playouts, time },
    ) in gates.iter().zip(tallies)
    {
        let rate = playouts as f64 / time.as_secs_f64();
        println!(
            "| `{name}` | {} | {starts} | {avoids} | {better}, {worse} | {proved} | {rate:.0} |",
            avoids + starts
        );
    }
    Ok(())
}
