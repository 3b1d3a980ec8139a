//! How playouts grow with threads. The backend only waits, so threads need no cores of their own,
//! and what is lost is lost to the search: its lock, and playouts that meet at one leaf.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use engine::{Clock, Control, Engine, Limits, Settings};
use nn::{Backend, Evaluation, Query};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_delimiter = ',', default_value = "1,2,4,8,16,32")]
    threads: Vec<usize>,
    /// The time that one evaluation takes
    #[arg(long, default_value_t = 1200)]
    microseconds: u64,
    /// The time for each position
    #[arg(long, default_value_t = 1000)]
    milliseconds: u64,
}

struct Sleeping {
    evaluation_time: Duration,
}

impl Backend for Sleeping {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, nn::Error> {
        std::thread::sleep(self.evaluation_time * queries.len() as u32);
        Ok(queries.iter().map(crate::invented::evaluation).collect())
    }

    fn name(&self) -> String {
        "sleeping".into()
    }
}

fn playouts_per_second(threads: usize, args: &Args) -> Result<f64> {
    let backend = Sleeping { evaluation_time: Duration::from_micros(args.microseconds) };
    let mut settings = Settings::default();
    settings.threads = threads;
    // A mate thread would take a real core from the measurement.
    settings.mate_threads = 0;
    let mut engine = Engine::new(vec![Arc::new(backend)], settings);
    let mut playouts = 0;
    let mut time = Duration::ZERO;
    for position in crate::positions() {
        engine.clear();
        let control = Control::new();
        control.start_clock(Clock::fixed(Duration::from_millis(args.milliseconds)));
        let report = engine.search(&position, &Limits::default(), &control, |_| {})?;
        playouts += report.playouts;
        time += report.elapsed;
    }
    Ok(playouts as f64 / time.as_secs_f64())
}

pub fn run(args: &Args) -> Result<()> {
    println!("| Threads | Playouts a second | Times the first row |\n|---|---|---|");
    let mut first_rate = None;
    for &threads in &args.threads {
        let rate = playouts_per_second(threads, args)?;
        println!("| {threads} | {rate:.0} | {:.1} |", rate / *first_rate.get_or_insert(rate));
    }
    Ok(())
}
