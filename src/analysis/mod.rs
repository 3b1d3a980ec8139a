//! `kansosen analysis`: JSON lines in, JSON lines out, with several queries in flight.

mod message;
mod queue;

use std::io::BufReader;
use std::sync::Arc;

use anyhow::{Context, Result};
use crossbeam::channel::{self, Receiver, Sender};
use encoding_rs_io::DecodeReaderBytes;
use extensions::{Desk, Language};
use shogi::text::Lines;
use usi::Loader;

use crate::console::print;
use crate::flags::{Lang, OptionArgs, cores};
use message::{Id, Message, answer};
use queue::{InFlight, Job};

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
    threads: usize,
    workers: usize,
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
                Err(full) => return Some(answer(&id, Err(full))),
            },
            Err(error) => return Some(answer(&Id::default(), Err(error))),
        }
        None
    }

    fn work(&self, mut desk: Desk, jobs: &Receiver<Arc<Job>>, answers: &Sender<String>) {
        for job in jobs {
            desk.set_threads(self.threads / self.in_flight.len().clamp(1, self.workers));
            desk.set_control(job.control.clone());
            let query = serde_json::from_str(&job.text).map_err(anyhow::Error::from);
            let mut fields = query.and_then(|query| Ok(desk.answer(&query, self.language)?));
            self.in_flight.finish(&job);
            if let (Ok(fields), true) = (&mut fields, job.control.is_stopped()) {
                fields.insert("cancelled".into(), true.into());
            }
            if answers.send(answer(&job.id, fields)).is_err() {
                return;
            }
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.options.over(&[("Threads", cores())])?;
    let (loader, threads) = (Loader::new(&options)?, options.settings().threads);
    let workers = args.jobs.map_or(threads.max(2), usize::from);
    let language = Lang::or_locale(args.lang);
    let service = Arc::new(Service { in_flight: InFlight::default(), threads, workers, language });
    let ((jobs, queue), (answers, unwritten)) = (channel::unbounded(), channel::bounded(workers));
    let spawn_worker = |_| {
        let (service, queue, answers) = (service.clone(), queue.clone(), answers.clone());
        let desk = loader.desk(&options, 1, workers);
        std::thread::spawn(move || service.work(desk, &queue, &answers))
    };
    let mut handles: Vec<_> = (0..workers).map(spawn_worker).collect();
    handles.push(std::thread::spawn(move || service.read(&jobs, &answers)));
    // If an answer cannot be written, the program ends now, although the input may stay open.
    unwritten.into_iter().try_for_each(print).context("standard output")?;
    handles.into_iter().for_each(|handle| handle.join().expect("a query does not panic"));
    Ok(())
}
