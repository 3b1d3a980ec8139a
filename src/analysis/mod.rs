//! `kansosen analysis`: JSON lines in, JSON lines out, with several queries in flight.

mod message;
mod queue;

use std::io::BufReader;
use std::sync::Arc;

use anyhow::{Context, Result};
use crossbeam::channel::{self, Receiver, Sender};
use encoding_rs_io::DecodeReaderBytes;
use extensions::Language;
use extensions::analysis::{Network, OwnSearch, Request};
use extensions::commentary::answer_query;
use extensions::commentary::json::ExplanationJson;
use shogi::text::Lines;

use crate::analysts::Setup;
use crate::console::print;
use crate::flags::{Lang, OptionArgs};
use message::{Id, Message, answer};
use queue::{InFlight, Job};

/// For a query that names no `nodes`.
const DEFAULT_PLAYOUTS: u64 = 800;

#[derive(clap::Args)]
pub struct Args {
    /// Queries worked on at once [default: the threads, and at least 2]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// The language of sentences, for queries that name none [default: the locale's]
    #[arg(long)]
    lang: Option<Lang>,
    #[command(flatten)]
    options: OptionArgs,
}

/// What the threads share.
struct Service {
    in_flight: InFlight,
    network: Network,
    /// The search threads, which the queries divide among themselves.
    threads: usize,
    /// How many queries are worked on at once.
    workers: usize,
    /// For queries that name no language.
    language: Language,
}

impl Service {
    /// Reads standard input to its end. It never waits for a search, so a cancel is always read.
    fn read(&self, jobs: &Sender<Arc<Job>>, answers: &Sender<String>) {
        let input = BufReader::new(DecodeReaderBytes::new(std::io::stdin().lock()));
        for (number, line) in (1..).zip(Lines::new(input)) {
            let messages: Vec<_> = match line {
                // A carriage return alone ends a line too.
                Ok(line) => line.split('\r').map(Message::read).collect(),
                Err(too_long) => vec![Err(too_long.into())],
            };
            for message in messages {
                let message = message.with_context(|| format!("line {number}"));
                if let Some(refusal) = self.handle(message, jobs) {
                    let _ = answers.send(refusal);
                }
            }
        }
    }

    /// Acts on a message, and returns the answer if it is refused.
    fn handle(&self, message: Result<Message>, jobs: &Sender<Arc<Job>>) -> Option<String> {
        match message {
            Ok(Message::Blank) => {}
            Ok(Message::Cancel(id)) => self.in_flight.cancel(id.as_ref()),
            Ok(Message::Query { id, text }) => match self.in_flight.admit(id.clone(), text) {
                Ok(job) => _ = jobs.send(job),
                Err(full) => return Some(answer(&id, Err(full), false)),
            },
            Err(error) => return Some(answer(&Id::default(), Err(error), false)),
        }
        None
    }

    /// The fewer queries there are, the more threads each may use.
    fn explain(&self, analyst: &mut OwnSearch, job: &Job) -> Result<ExplanationJson> {
        let threads = self.threads / self.in_flight.len().clamp(1, self.workers);
        let request = Request::new(DEFAULT_PLAYOUTS, &job.control).with_max_threads(threads);
        let query = serde_json::from_str(&job.text)?;
        Ok(answer_query(analyst, &self.network, &query, self.language, request)?)
    }

    fn work(&self, mut analyst: OwnSearch, jobs: &Receiver<Arc<Job>>, answers: &Sender<String>) {
        for job in jobs {
            let result = self.explain(&mut analyst, &job);
            self.in_flight.finish(&job);
            if answers.send(answer(&job.id, result, job.control.is_stopped())).is_err() {
                return;
            }
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let setup = Setup::load(&args.options.on_every_core()?)?;
    let threads = setup.settings.threads;
    let workers = args.jobs.map_or(threads.max(2), usize::from);
    let service = Arc::new(Service {
        in_flight: InFlight::default(),
        network: setup.network(),
        threads,
        workers,
        language: Lang::or_locale(args.lang),
    });
    let (jobs, queue) = channel::unbounded();
    let (answers, unwritten) = channel::bounded(workers);
    let spawn_worker = |_| {
        let (service, queue, answers) = (service.clone(), queue.clone(), answers.clone());
        let analyst = setup.single_threaded_analyst(workers);
        std::thread::spawn(move || service.work(analyst, &queue, &answers))
    };
    let mut handles: Vec<_> = (0..workers).map(spawn_worker).collect();
    handles.push(std::thread::spawn(move || service.read(&jobs, &answers)));
    // If an answer cannot be written, the program ends now, although the input may stay open.
    for line in unwritten {
        print(line).context("standard output")?;
    }
    for handle in handles {
        handle.join().expect("a query does not panic");
    }
    Ok(())
}
