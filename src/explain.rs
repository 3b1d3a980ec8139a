//! `kansosen explain`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use engine::Control;
use extensions::analysis::Request;
use extensions::commentary::json::ExplanationJson;
use extensions::commentary::{Parts, explain};
use extensions::saliency::{Merge, Method, Recipe, Target};
use shogi::record::Record;

use crate::analysts::Setup;
use crate::answer::Answer;
use crate::console::{print, print_json};
use crate::flags::{JudgeArgs, OptionArgs, OutputArgs};
use crate::position_arg::PositionArg;
use crate::writing;

const DEFAULT_PLAYOUTS: u64 = 4000;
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

/// The variant with this name, in any case. The error lists the names.
fn named<T: serde::de::DeserializeOwned>(name: &str) -> Result<T> {
    Ok(serde_json::from_value(name.to_lowercase().into())?)
}

pub fn run(args: &Args) -> Result<()> {
    let given = PositionArg::read(&args.position)?;
    let position = given.at_ply(args.ply)?;
    if let Some(svg) = &args.svg {
        given.ensure_spared_by("--svg", svg)?;
    }
    let target = Target::parse(&position, &args.target).context("--target")?;
    let question = args.question.as_ref().map(|mv| position.parse_written_move(mv));
    let question = question.transpose().context("--move")?;

    let setup = Setup::load(&args.options.on_every_core()?)?;
    let mut analyst = setup.sole_analyst(&args.judge)?;
    let parts = Parts {
        network: true,
        saliency: Some(Recipe { method: args.saliency, merge: args.merge, target }),
        threat: true,
        tree: true,
        tree_deadline: args.judge.nodes.is_none().then(|| Instant::now() + DEFAULT_TIME),
        sentences: true,
        reasons: true,
        question,
    };
    let control = Control::new();
    let request = Request::new(args.judge.playouts(&*analyst, DEFAULT_PLAYOUTS), &control)
        .with_entering_king(given.record().and_then(Record::declaration_rule));
    let mut explanation =
        explain(&mut *analyst, &setup.network(), &position, None, parts, request)?;
    let mut language = args.output.language();
    if let Some(record) = given.record() {
        explanation.add_ending(record);
        language = language.for_record(record);
    }

    if let Some(path) = &args.svg {
        writing::write(path, web::picture(&explanation, language))?;
    }
    if args.output.json {
        let explanation = Some(ExplanationJson::new(&explanation, language));
        return print_json(&Answer {
            explanation,
            sfen: Some(position.sfen()),
            ..Answer::default()
        });
    }
    print(explanation.to_terminal(language))
}
