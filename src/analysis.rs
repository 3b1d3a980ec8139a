//! `kansosen analysis`: JSON lines in, JSON lines out, with several queries in flight.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use engine::{Control, Limits, Score};
use extensions::explain::Request;
use extensions::saliency::{Merge, Method, Recipe};
use extensions::{Assessment, Desk, json};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use shogi::Position;
use shogi::text::Lines;
use usi::Loader;

use crate::common::{Lang, MAX_NODES, OptionArgs, cores, print};

const DEFAULT_NODES: u64 = 800;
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

#[derive(Deserialize)]
struct Query {
    position: String,
    nodes: Option<u64>,
    #[serde(default)]
    searchmoves: Vec<String>,
    #[serde(default)]
    include: Vec<Part>,
    saliency: Option<Method>,
    merge: Option<Merge>,
    target: Option<String>,
    r#move: Option<String>,
    lang: Option<Lang>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Part {
    Moves,
    Network,
    Saliency,
    Tree,
    Threat,
    Sentences,
}

struct Job {
    id: Value,
    query: Value,
    control: Arc<Control>,
}

fn answer(
    loader: &Loader,
    desk: &mut Desk,
    job: &Job,
    lang: Option<Lang>,
) -> Result<Map<String, Value>> {
    let query = Query::deserialize(&job.query)?;
    let position = Position::parse(&query.position).context("position")?;
    let (nodes, wants) =
        (query.nodes.unwrap_or(DEFAULT_NODES), |part| query.include.contains(&part));
    ensure!(nodes <= MAX_NODES, "nodes: more than the limit of {MAX_NODES}");
    let mut limits = Limits::nodes(nodes);
    let allowed = query.searchmoves.iter().map(|mv| position.parse_move(mv));
    limits.moves = allowed.collect::<Result<_, _>>().context("searchmoves")?;
    let recipe = Recipe {
        method: query.saliency.unwrap_or_default(),
        merge: query.merge.unwrap_or_default(),
        target: crate::explain::target(&position, query.target.as_deref().unwrap_or("value"))?,
    };
    let request = Request {
        nodes,
        saliency: (wants(Part::Saliency) || query.saliency.is_some()).then_some(recipe),
        patience: None,
        threat: wants(Part::Threat),
        tree: wants(Part::Tree),
        sentences: wants(Part::Sentences),
        question: query
            .r#move
            .map(|mv| position.parse_written_move(&mv))
            .transpose()
            .context("move")?,
    };
    let searches = request.tree || request.sentences || request.question.is_some();
    ensure!(nodes > 0 || !searches, "nodes: `tree`, `sentences` and `move` need a search");

    desk.set_control(job.control.clone());
    let assessment = if nodes > 0 {
        // An answer must not depend on the queries before it.
        desk.clear();
        desk.search(&position, &limits)?
    } else {
        Assessment { score: Score::WinRate(0.5), lines: Vec::new() }
    };
    let mut fields = desk
        .explain(&position, &request, Some(assessment))?
        .to_json(Lang::or_locale(query.lang.or(lang)));
    if nodes == 0 || wants(Part::Network) {
        fields.insert("network".into(), json::network(loader.network(), &position)?);
    }
    Ok(fields)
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
    let (jobs, queue) = crossbeam::channel::bounded::<Arc<Job>>(MOST_WAITING);
    std::thread::scope(|scope| {
        for queue in std::iter::repeat_n(queue, workers) {
            let (loader, in_flight, mut desk) =
                (&loader, &in_flight, loader.desk(&options, 1, workers));
            scope.spawn(move || {
                for job in queue {
                    desk.set_threads(threads / in_flight.0.lock().len().clamp(1, workers));
                    let mut fields = answer(loader, &mut desk, &job, args.lang);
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
