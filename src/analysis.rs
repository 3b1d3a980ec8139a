//! `kansosen analysis`: JSON lines in, JSON lines out, with several queries in flight.

use std::sync::Arc;

use anyhow::{Context, Result};
use engine::Control;
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use shogi::text::Lines;
use usi::Loader;

use crate::console::print;
use crate::flags::{Lang, OptionArgs, cores};

/// Past this many waiting queries, input is left unread until some are answered.
const MOST_WAITING: usize = 4096;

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

struct Job {
    id: Value,
    query: Value,
    control: Arc<Control>,
}

fn reply(id: &Value, fields: Result<Map<String, Value>>) -> Result<()> {
    let mut answer = Map::from_iter([("id".to_owned(), id.clone())]);
    answer.extend(fields.unwrap_or_else(|error| {
        Map::from_iter([("error".to_owned(), json!(format!("{error:#}")))])
    }));
    print(Value::from(answer))
}

/// The queries that have not been answered yet.
#[derive(Default)]
struct InFlight(Mutex<Vec<Arc<Job>>>);

impl InFlight {
    /// Stops those with this id, or all of them.
    fn cancel(&self, id: Option<&Value>) {
        let jobs = self.0.lock();
        jobs.iter()
            .filter(|job| id.is_none_or(|id| job.id == *id))
            .for_each(|job| job.control.stop());
    }
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.options.over(&[("Threads", cores())])?;
    let (loader, threads) = (Loader::new(&options)?, options.settings().threads);
    let (workers, in_flight) = (args.jobs.map_or(threads.max(2), usize::from), InFlight::default());
    let language = Lang::or_locale(args.lang);
    let (jobs, queue) = crossbeam::channel::bounded::<Arc<Job>>(MOST_WAITING);
    std::thread::scope(|scope| {
        for queue in std::iter::repeat_n(queue, workers) {
            let (in_flight, mut desk) = (&in_flight, loader.desk(&options, 1, workers));
            scope.spawn(move || {
                for job in queue {
                    desk.set_threads(threads / in_flight.0.lock().len().clamp(1, workers));
                    desk.set_control(job.control.clone());
                    let mut fields = desk.answer(&job.query, language).map_err(anyhow::Error::from);
                    in_flight.0.lock().retain(|other| !Arc::ptr_eq(other, &job));
                    if let (Ok(fields), true) = (&mut fields, job.control.is_stopped()) {
                        fields.insert("cancelled".into(), true.into());
                    }
                    if reply(&job.id, fields).is_err() {
                        return in_flight.cancel(None);
                    }
                }
            });
        }
        let jobs = jobs;
        for line in Lines::new(std::io::stdin().lock())
            .filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
        {
            let query = line
                .map_err(anyhow::Error::from)
                .and_then(|line| serde_json::from_str::<Value>(&line).context("not JSON"));
            match query {
                Ok(query) if query.get("cancel").is_some() => {
                    let id =
                        if query["cancel"] == true { query.get("id") } else { query.get("cancel") };
                    in_flight.cancel(id);
                }
                Ok(query) => {
                    let job =
                        Arc::new(Job { id: query["id"].clone(), query, control: Arc::default() });
                    in_flight.0.lock().push(job.clone());
                    if jobs.send(job).is_err() {
                        break;
                    }
                }
                Err(error) => {
                    reply(&Value::Null, Err(error)).inspect_err(|_| in_flight.cancel(None))?
                }
            }
        }
        Ok(())
    })
}
