//! `kansosen explain`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use extensions::explain::Request;
use extensions::saliency::{Merge, Method, Recipe, Target};
use shogi::Position;
use shogi::record::Record;
use usi::Loader;

use crate::console::print;
use crate::flags::{JudgeArgs, OptionArgs, OutputArgs, cores};
use crate::{failures, files, sources};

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

/// The position after `ply` moves of a file's first game, or else after all its legal ones.
fn position_in(path: &Path, ply: Option<usize>) -> Result<(Position, Record)> {
    let game = sources::named(path, files::records(path)).next().expect("a game or an error")?;
    failures::warn_about(&game);
    let moves = game.record.moves();
    let Some(played) = moves.get(..ply.unwrap_or(moves.len())) else {
        files::refuse_foul(&game.record, path)?;
        bail!("--ply: the game has only {} moves", moves.len());
    };
    Ok((game.record.start().after_line(played), game.record))
}

pub fn run(args: &Args) -> Result<()> {
    let input = args.position.join(" ");
    let (position, record) = if input == "-" || Path::new(&input).is_file() {
        position_in(Path::new(&input), args.ply)
            .map(|(position, record)| (position, Some(record)))?
    } else {
        (files::position(&args.position, args.ply)?, None)
    };
    ensure!(
        !args.svg.as_ref().is_some_and(|svg| files::is_same_file(svg, Path::new(&input))),
        "--svg would overwrite {input}"
    );
    let mut recipe = Recipe::from(args.saliency);
    recipe.merge = args.merge;
    recipe.target = Target::parse(&position, &args.target).context("--target")?;
    let question = args.question.as_ref().map(|mv| position.parse_written_move(mv));
    let mut request = Request::default();
    (request.network, request.threat, request.tree, request.sentences) = (true, true, true, true);
    (request.saliency, request.question) = (Some(recipe), question.transpose().context("--move")?);
    request.patience = args.judge.nodes.is_none().then_some(DEFAULT_TIME);
    let options = args.options.over(&[("Threads", cores())])?;
    let loader = Loader::new(&options)?;
    let mut desk = loader.desk(&options, options.settings().threads, 1);
    args.judge.seat(&mut desk)?;
    request.nodes = args.judge.nodes.unwrap_or_else(|| desk.affordable(DEFAULT_NODES));
    if let Some(rule) = record.as_ref().and_then(Record::declaration_rule) {
        desk.set_entering_king_rule(rule);
    }
    let (mut explanation, mut language) =
        (desk.explain(&position, &request, None)?, args.output.language());
    if let Some(record) = &record {
        explanation.add_ending(record);
        language = language.for_record(record);
    }

    if let Some(path) = &args.svg {
        files::write(path, explanation.to_svg(language))?;
    }
    if args.output.json {
        let mut fields = explanation.to_json(language);
        fields.insert("sfen".into(), position.sfen().into());
        return print(serde_json::Value::from(fields));
    }
    print(explanation.to_terminal(language).trim_end())
}
