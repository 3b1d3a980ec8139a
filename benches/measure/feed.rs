//! The search against a simulated GPU, which takes 2 ms for any batch and runs one at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use engine::{Control, Engine, GPU_BATCH, Limits, Settings};
use nn::{Backend, Evaluation, Query};
use parking_lot::Mutex;

const LATENCY: Duration = Duration::from_millis(2);

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 3)]
    threads: usize,
    #[arg(long, default_value_t = 1)]
    devices: usize,
    /// Playouts for each position
    #[arg(long, default_value_t = 100_000)]
    nodes: u64,
}

struct Simulated {
    free_at: Mutex<Instant>,
}

impl Backend for Simulated {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, nn::Error> {
        let done = {
            let mut free_at = self.free_at.lock();
            *free_at = free_at.max(Instant::now()) + LATENCY;
            *free_at
        };
        std::thread::sleep(done.saturating_duration_since(Instant::now()));
        Ok(queries.iter().map(crate::invented::evaluation).collect())
    }

    fn name(&self) -> String {
        "simulated".into()
    }

    fn is_accelerator(&self) -> bool {
        true
    }
}

pub fn run(args: &Args) -> Result<()> {
    let devices = (0..args.devices)
        .map(|_| Arc::new(Simulated { free_at: Mutex::new(Instant::now()) }) as Arc<dyn Backend>);
    let mut settings = Settings::default();
    settings.threads = args.threads;
    let mut engine = Engine::new(devices.collect(), settings);
    let (mut playouts, mut evaluations, mut batches, mut time) = (0, 0, 0, Duration::ZERO);
    for position in crate::positions() {
        engine.clear();
        let report =
            engine.search(&position, &Limits::nodes(args.nodes), &Control::new(), |_| {})?;
        playouts += report.playouts;
        evaluations += report.evaluations;
        batches += report.batches;
        time += report.elapsed;
    }
    let [playout_rate, evaluation_rate] =
        [playouts, evaluations].map(|count| count as f64 / time.as_secs_f64());
    let full = 100.0 * evaluations as f64 / (batches * GPU_BATCH as u64) as f64;
    println!(
        "{playout_rate:.0} playouts and {evaluation_rate:.0} evaluations a second; batches {full:.1}% full"
    );
    Ok(())
}
