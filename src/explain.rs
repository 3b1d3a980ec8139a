//! `kansosen explain`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use extensions::explain::Request;
use extensions::saliency::{Merge, Method, Recipe, Target};
use extensions::{draw, json};
use shogi::Position;
use usi::Loader;

use crate::common::{JudgeArgs, OptionArgs, OutputArgs, cores, print};
use crate::files;

const DEFAULT_NODES: u64 = 4000;
/// Without `--nodes`, a slow machine gets a smaller tree rather than a longer wait.
const DEFAULT_TIME: Duration = Duration::from_millis(2500);

#[derive(clap::Args)]
pub struct Args {
    /// An SFEN, the argument of USI's `position`, or a record file
    #[arg(required = true)]
    position: Vec<String>,
    /// The position after this many moves of the game [default: all]
    #[arg(long)]
    ply: Option<usize>,
    /// Why not this move? In USI or Japanese notation
    #[arg(long = "move", value_name = "MOVE")]
    question: Option<String>,
    /// The heat map: occlusion, gradient, smoothgrad or sarfa
    #[arg(long, value_parser = named::<Method>, default_value = "occlusion", value_name = "METHOD")]
    saliency: Method,
    /// How a gradient's planes are merged: abs, sum or max
    #[arg(long, value_parser = named::<Merge>, default_value = "abs")]
    merge: Merge,
    /// What the map explains: value, mate or a move
    #[arg(long, default_value = "value")]
    target: String,
    /// Write a picture to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

fn named<T: serde::de::DeserializeOwned>(name: &str) -> Result<T> {
    Ok(serde_json::from_value(name.to_lowercase().into())?)
}

pub fn target(position: &Position, name: &str) -> Result<Target> {
    Ok(match name {
        "value" => Target::Value,
        "mate" => Target::Mate,
        mv => Target::Move(position.parse_written_move(mv).context("target")?),
    })
}

pub fn run(args: &Args) -> Result<()> {
    let position = files::position(&args.position, args.ply)?;
    let input = args.position.join(" ");
    ensure!(
        !args.svg.as_ref().is_some_and(|svg| files::is_same_file(svg, Path::new(&input))),
        "--svg would overwrite {input}"
    );
    let request = Request {
        nodes: args.judge.nodes.unwrap_or(DEFAULT_NODES),
        saliency: Some(Recipe {
            method: args.saliency,
            merge: args.merge,
            target: target(&position, &args.target)?,
        }),
        patience: args.judge.nodes.is_none().then_some(DEFAULT_TIME),
        threat: true,
        tree: true,
        sentences: true,
        question: args
            .question
            .as_ref()
            .map(|mv| position.parse_written_move(mv))
            .transpose()
            .context("--move")?,
    };
    let options = args.options.over(&[("Threads", cores())])?;
    let loader = Loader::new(&options)?;
    let mut desk = loader.desk(&options, options.settings().threads, 1);
    args.judge.seat(&mut desk)?;
    let (explanation, language) =
        (desk.explain(&position, &request, None)?, args.output.language());

    if let Some(path) = &args.svg {
        files::write(path, draw::svg(&explanation, language))?;
    }
    if args.output.json {
        let mut fields = explanation.to_json(language);
        fields.insert("network".into(), json::network(loader.network(), &position)?);
        fields.insert("sfen".into(), position.sfen().into());
        return print(serde_json::Value::from(fields));
    }
    print(draw::terminal(&explanation, language).trim_end())
}
