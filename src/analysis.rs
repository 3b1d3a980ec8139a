//! `kansosen analysis`: JSON lines in, JSON lines out.

use anyhow::{Context, Result, ensure};
use engine::{Control, Engine, Limits, Line, Score};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use shogi::Position;
use shogi::text::Lines;
use usi::Loader;

use crate::common::{OptionArgs, cores, print, usi_moves};

const DEFAULT_NODES: u64 = 800;
/// Hours of search; a query cannot be cancelled.
const MAX_NODES: u64 = 100_000_000;

#[derive(clap::Args)]
pub struct Args {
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
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Part {
    Moves,
    Network,
}

/// A float as short as it is in single precision.
fn number(value: f32) -> Value {
    value.to_string().parse().unwrap_or(Value::Null)
}

fn line_json(line: &Line) -> Value {
    let mut json = json!({
        "move": line.moves[0].to_usi(),
        "visits": line.visits,
        "winrate": number(line.score.win_rate()),
        "prior": number(line.prior),
        "pv": usi_moves(&line.moves),
    });
    match line.score {
        Score::Win(plies) => json["mate"] = plies.into(),
        Score::Loss(plies) => json["mate"] = (-i32::from(plies)).into(),
        Score::WinRate(_) => {}
    }
    json
}

fn network_json(loader: &Loader, position: &Position) -> Result<Value> {
    let mut moves = position.legal_moves();
    moves.retain(|&mv| !position.is_idle_non_promotion(mv));
    let evaluation = loader.backend().evaluate(&[nn::Query::new(position, &moves)])?.remove(0);
    let mut priors: Vec<_> = moves.iter().zip(evaluation.priors(1.0)).collect();
    priors.sort_by(|a, b| b.1.total_cmp(&a.1));
    let policy: Map<_, _> =
        priors.into_iter().map(|(mv, prior)| (mv.to_usi(), number(prior))).collect();
    Ok(
        json!({ "value": number(evaluation.value), "mate": evaluation.mate.map(number), "policy": policy }),
    )
}

fn answer(loader: &Loader, engine: &mut Engine, id: &Value, query: Value) -> Result<Value> {
    let query = Query::deserialize(query)?;
    let position = Position::parse(&query.position).context("position")?;
    let nodes = query.nodes.unwrap_or(DEFAULT_NODES);
    ensure!(nodes <= MAX_NODES, "nodes: more than the limit of {MAX_NODES}");
    let mut limits = Limits::nodes(nodes);
    limits.moves = query
        .searchmoves
        .iter()
        .map(|mv| position.parse_move(mv))
        .collect::<Result<_, _>>()
        .context("searchmoves")?;

    let mut answer = json!({ "id": id, "moves": [] });
    if nodes > 0 {
        // An answer must not depend on the queries before it.
        engine.clear();
        let report = engine.search(&position, &limits, &Control::new(), |_| {})?;
        answer["moves"] =
            report.lines.iter().filter(|line| line.visits > 0).map(line_json).collect();
        if report.decision() == engine::Decision::Declare {
            answer["declare"] = true.into();
        }
    }
    if nodes == 0 || query.include.contains(&Part::Network) {
        answer["network"] = network_json(loader, &position)?;
    }
    Ok(answer)
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.options.over(&[("Threads", cores())])?;
    let loader = Loader::new(&options)?;
    let mut engine = loader.engine(&options);
    for line in Lines::new(std::io::stdin().lock())
        .filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
    {
        let query = line
            .map_err(anyhow::Error::from)
            .and_then(|line| serde_json::from_str::<Value>(&line).context("not JSON"));
        let id = query.as_ref().map_or(Value::Null, |query| query["id"].clone());
        let answer = query.and_then(|query| answer(&loader, &mut engine, &id, query));
        print(answer.unwrap_or_else(|error| json!({ "id": id, "error": format!("{error:#}") })))?;
    }
    Ok(())
}
