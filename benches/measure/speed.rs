//! Evaluations and playouts a second, as ratios to ONNX Runtime in the same run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use engine::{Control, Engine, Limits, Settings};
use nn::{
    Backend, InstructionSet, Model, Native, NativeSettings, OnnxRuntime, Precision, Provider,
    Query, RuntimeSettings,
};

const BATCHES: [usize; 6] = [1, 2, 4, 8, 16, 32];
const SAMPLE: Duration = Duration::from_millis(60);

#[derive(clap::Args)]
pub struct Args {
    /// [default: the embedded network]
    model: Option<PathBuf>,
    /// The file that ONNX Runtime runs instead, such as the model's int8 form
    #[arg(long)]
    peer: Option<PathBuf>,
    /// Every contender is measured once a round, and the medians are reported
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// Playouts for each position of the searches
    #[arg(long, default_value_t = 3000)]
    nodes: u64,
}

/// Positions a second at the best batch size.
fn best_rate(queries: &[Query], time: impl Fn(&[Query]) -> Result<Duration>) -> Result<f64> {
    let mut best = 0.0;
    for size in BATCHES {
        time(&queries[..size])?;
        let (mut count, mut spent) = (0, Duration::ZERO);
        for batch in queries.chunks_exact(size).cycle() {
            count += size;
            spent += time(batch)?;
            if spent >= SAMPLE {
                break;
            }
        }
        best = f64::max(best, count as f64 / spent.as_secs_f64());
    }
    Ok(best)
}

struct SearchSpeed {
    evaluations_per_second: f64,
    playouts_per_second: f64,
    tree_bytes_per_playout: f64,
}

fn search(
    model: &Model,
    backend: &Arc<dyn Backend>,
    threads: usize,
    nodes: u64,
) -> Result<SearchSpeed> {
    let mut settings = Settings::for_model(model.profile());
    settings.threads = threads;
    settings.mate_threads = 0;
    let mut engine = Engine::new(vec![Arc::clone(backend)], settings);
    let (mut evaluations, mut playouts, mut bytes, mut seconds) = (0.0, 0.0, 0.0, 0.0);
    for position in crate::positions() {
        engine.clear();
        let report = engine.search(&position, &Limits::nodes(nodes), &Control::new(), |_| {})?;
        evaluations += report.evaluations as f64;
        playouts += report.playouts as f64;
        bytes += report.tree_bytes as f64;
        seconds += report.elapsed.as_secs_f64();
    }
    Ok(SearchSpeed {
        evaluations_per_second: evaluations / seconds,
        playouts_per_second: playouts / seconds,
        tree_bytes_per_playout: bytes / playouts,
    })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn run(args: &Args) -> Result<()> {
    let model = args.model.as_deref().map_or(Ok(Model::embedded()), Model::load)?;
    let peer = OnnxRuntime::new(
        &args.peer.as_deref().map_or(Ok(model.clone()), Model::load)?,
        &RuntimeSettings {
            provider: Provider::Cpu,
            device: None,
            largest_batch: None,
            library: None,
        },
    )?;
    let mut natives = Vec::<Arc<dyn Backend>>::new();
    for &set in
        <InstructionSet as strum::VariantArray>::VARIANTS.iter().filter(|set| set.is_available())
    {
        for precision in [Precision::Int8, Precision::Int16, Precision::Float32] {
            let native = Native::new(&model, NativeSettings { kernels: Some(set), precision })?;
            if natives.iter().all(|known| known.name() != native.name()) {
                natives.push(Arc::new(native));
            }
        }
    }
    let queries: Vec<Query> =
        crate::positions().map(|position| Query::new(&position, &position.legal_moves())).collect();
    let queries: Vec<Query> = queries.into_iter().cycle().take(64).collect();

    // Each round has a rate for each row of the table.
    let mut rounds = Vec::new();
    let mut scalings = Vec::new();
    let mut bytes = 0.0;
    for _ in 0..args.rounds {
        let one_thread = search(&model, &natives[0], 1, args.nodes)?;
        let mut rates = vec![best_rate(&queries, |batch| Ok(peer.bare_time(batch)?))?];
        for native in &natives {
            rates.push(best_rate(&queries, |batch| {
                let started = Instant::now();
                Ok(native.evaluate(batch).map(|_| started.elapsed())?)
            })?);
        }
        let two_threads = search(&model, &natives[0], 2, args.nodes)?;
        rates.extend([
            one_thread.evaluations_per_second,
            one_thread.playouts_per_second,
            two_threads.playouts_per_second,
        ]);
        scalings.push(two_threads.playouts_per_second / one_thread.playouts_per_second);
        rounds.push(rates);
        bytes = one_thread.tree_bytes_per_playout;
    }
    let searches = ["search, evaluations", "search, playouts", "search, playouts on two threads"]
        .map(String::from);
    let names = ["ONNX Runtime, bare".into()]
        .into_iter()
        .chain(natives.iter().map(|native| native.name()))
        .chain(searches);
    println!("| | A second | Ratio |\n|---|---|---|");
    for (column, name) in names.enumerate() {
        let rate = median(rounds.iter().map(|rates| rates[column]).collect());
        let ratio = median(rounds.iter().map(|rates| rates[column] / rates[0]).collect());
        println!("| {name} | {rate:.0} | {ratio:.2} |");
    }
    let scaling = median(scalings);
    println!("\nTwo threads: {scaling:.2} times one. Tree: {bytes:.0} bytes a playout.");
    Ok(())
}
