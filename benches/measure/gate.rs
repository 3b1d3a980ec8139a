//! How often each gate finds a right move in the positions that `critical` picks.
//!
//! In an `attack` position a move is right if df-pn mates every reply. In a `defend` position it
//! is right if df-pn then finds no mate for the opponent.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use engine::{Clock, Control, Decision, Engine, Limits, MateGate, Score, Settings};
use shogi::Position;

use crate::critical::Judge;

const JUDGING_NODES: u64 = 10_000;

#[derive(clap::Args)]
pub struct Args {
    /// The output of `critical`
    positions: PathBuf,
    /// The time for a move. Search and df-pn share one thread
    #[arg(long, default_value_t = 50)]
    milliseconds: u64,
    #[arg(long, value_delimiter = ',', default_value = "network,fixed5,all,off")]
    gates: Vec<MateGate>,
    #[arg(long)]
    model: Option<PathBuf>,
}

/// One gate's engine, and how it has done.
struct Contender {
    engine: Engine,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    started_mates: usize,
    avoided_mates: usize,
    /// Positions in which this gate was right and the first gate wrong, and the reverse.
    better: usize,
    worse: usize,
    /// Searches that ended in a proof, either way.
    proved: usize,
    playouts: u64,
    time: Duration,
}

pub fn run(args: &Args) -> Result<()> {
    let model = args.model.as_deref().map_or(Ok(nn::Model::embedded()), nn::Model::load)?;
    let backend: Arc<dyn nn::Backend> = Arc::new(nn::Native::new(&model, Default::default())?);
    let contender = |&gate: &MateGate| {
        let mut settings = Settings::for_model(model.profile());
        settings.gate = gate;
        settings.mate_threads = 0;
        settings.memory = 64 << 20;
        Contender {
            engine: Engine::new(vec![Arc::clone(&backend)], settings),
            tally: Tally::default(),
        }
    };
    let mut contenders: Vec<Contender> = args.gates.iter().map(contender).collect();
    let clock = Clock::fixed(Duration::from_millis(args.milliseconds));

    let mut judge = Judge::new(JUDGING_NODES);
    let mut attacks = 0;
    let text = std::fs::read_to_string(&args.positions)?;
    for line in text.lines() {
        let (task, sfen) = line.split_once(' ').context("a line is a task and an SFEN")?;
        let position = Position::parse(sfen)?;
        let is_attack = task == "attack";
        attacks += usize::from(is_attack);
        let mut verdicts = HashMap::new();
        let mut first_gate_verdict = None;
        judge.clear();
        for Contender { engine, tally } in &mut contenders {
            let control = Control::new();
            engine.clear();
            control.start_clock(clock);
            let report = engine.search(&position, &Limits::default(), &control, |_| {})?;
            let Decision::Play(mv) = report.decision() else { continue };
            let is_right = *verdicts.entry(mv).or_insert_with(|| {
                if is_attack {
                    judge.starts_mate(&position, mv)
                } else {
                    !judge.allows_mate(&position, mv)
                }
            });
            let is_first_right = *first_gate_verdict.get_or_insert(is_right);
            tally.started_mates += usize::from(is_right && is_attack);
            tally.avoided_mates += usize::from(is_right && !is_attack);
            tally.better += usize::from(is_right && !is_first_right);
            tally.worse += usize::from(!is_right && is_first_right);
            tally.proved += usize::from(!matches!(report.score(), Score::WinRate(_)));
            tally.playouts += report.playouts;
            tally.time += report.elapsed;
        }
    }
    let total = text.lines().count();
    println!(
        "| Gate | Right, of {total} | Starts a mate, of {attacks} | Avoids one, of {} | Better, worse than the first | Proved | Playouts/s |",
        total - attacks
    );
    println!("|---|---|---|---|---|---|---|");
    for Contender { engine, tally } in contenders {
        let Tally { started_mates, avoided_mates, better, worse, proved, playouts, time } = tally;
        println!(
            "| `{}` | {} | {started_mates} | {avoided_mates} | {better}, {worse} | {proved} | {:.0} |",
            engine.settings().gate,
            started_mates + avoided_mates,
            playouts as f64 / time.as_secs_f64()
        );
    }
    Ok(())
}
