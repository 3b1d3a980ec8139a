//! `kansosen skill`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use extensions::skill::{self, Cohorts, Rules};
use serde_json::json;
use shogi::record::Record;

use crate::console::{print, share_bar};
use crate::failures::Failures;
use crate::flags::{JudgeArgs, OptionArgs, OutputArgs, assignment, cores};
use crate::{files, sources};

/// Enough to find the mistakes that lose 10 points, at a few seconds a game.
const MISTAKE_NODES: u64 = 150;
const RULES_PRINTED: usize = 10;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn the rules that set classes of games, players or moves apart
    Learn(Box<LearnArgs>),
    /// Say which class each side of a game resembles
    Estimate(EstimateArgs),
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Split {
    Rating,
    Rank,
    Player,
    Mistakes,
}

#[derive(clap::Args)]
pub struct LearnArgs {
    /// A class and a file or folder of its games; give two classes or more
    #[arg(long = "class", value_name = "NAME=PATH", value_parser = assignment, num_args = 1.., required_unless_present = "by", conflicts_with_all = ["by", "games"])]
    classes: Vec<(String, String)>,
    /// Split one collection instead
    #[arg(long, requires = "games")]
    by: Option<Split>,
    /// The collection's files and folders
    games: Vec<PathBuf>,
    /// The player of `--by player` and `--by mistakes` [default: one who is in most games]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The first rating of each band but the lowest
    #[arg(long, value_delimiter = ',', default_value = "550,1050,1550")]
    bands: Vec<i32>,
    /// Where the rules go. The page goes beside them, as .html
    #[arg(long, value_name = "RULES", default_value = "rules.json")]
    out: PathBuf,
    /// Also write the facts, modes and examples for Aleph into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Learn from a sample of about so many moves, if there are more
    #[arg(long, default_value = "200000", value_parser = clap::value_parser!(u32).range(100..=1_000_000))]
    moves: u32,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

#[derive(clap::Args)]
pub struct EstimateArgs {
    /// Record files or folders
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Rules from `skill learn` [default: amateur, professional and engine]
    #[arg(long)]
    rules: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

/// The readable games under `paths`, none of which may be one of the `outputs`.
fn collect(paths: &[PathBuf], outputs: [&Path; 2], failures: &mut Failures) -> Result<Vec<Record>> {
    let games: Vec<_> =
        sources::games(paths).into_iter().filter_map(|game| failures.note(game)).collect();
    for file in games.chunk_by(|a, b| a.path == b.path).map(|games| &games[0].path) {
        ensure!(
            outputs.iter().all(|out| !files::is_same_file(out, file)),
            "--out would overwrite {}",
            file.display()
        );
    }
    Ok(games.into_iter().map(|game| game.record).collect())
}

fn split<'a>(args: &LearnArgs, by: Split, records: &'a [Record]) -> Result<Cohorts<'a>> {
    Ok(match by {
        Split::Rating => {
            ensure!(args.bands.is_sorted_by(|a, b| a < b), "--bands must rise");
            Cohorts::by_rating(records, &args.bands)
        }
        Split::Rank => Cohorts::by_rank(records),
        Split::Player => Cohorts::by_player(records, args.player.as_deref())?,
        Split::Mistakes => {
            let (mut desks, nodes) =
                (args.judge.desks(&args.options)?, args.judge.nodes.unwrap_or(MISTAKE_NODES));
            Cohorts::by_mistakes(
                records,
                args.player.as_deref(),
                &mut desks,
                nodes,
                &share_bar(args.output.language().pick("Reviewing", "検討中")),
            )?
        }
    })
}

fn learn(args: &LearnArgs) -> Result<()> {
    let (language, mut failures) = (args.output.language(), Failures::default());
    let page_path = if args.out.extension().is_some_and(|ending| ending == "html") {
        args.out.with_added_extension("html")
    } else {
        args.out.with_extension("html")
    };
    let (outputs, mut classes) =
        ([args.out.as_path(), &page_path], Vec::<(String, Vec<Record>)>::new());
    for (name, path) in &args.classes {
        let mut records = collect(&[path.into()], outputs, &mut failures)?;
        match classes.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) => known.append(&mut records),
            None => classes.push((name.clone(), records)),
        }
    }
    let records = collect(&args.games, outputs, &mut failures)?;
    let cohorts =
        args.by.map_or_else(|| Ok(Cohorts::given(&classes)), |by| split(args, by, &records))?;
    let threads = args.options.over(&[("Threads", cores())])?.settings().threads;
    let study = skill::learn(
        cohorts,
        args.moves as usize,
        threads,
        &share_bar(language.pick("Learning", "学習中")),
    )?;

    files::write(&args.out, study.rules().to_json())?;
    files::write(
        &page_path,
        study
            .to_report(language, usize::MAX)
            .to_html(language.pick("Rules", "指し手の規則"), language),
    )?;
    if let Some(folder) = &args.export {
        study.export(|name, content| files::write_with(&folder.join(name), content))?;
    }
    if args.output.json {
        let mut document = study.to_json(language);
        (document["page"], document["errors"]) =
            (page_path.display().to_string().into(), json!(failures.0));
        print(document)?;
    } else {
        print(format!(
            "{}\n\n{}\n{}",
            study.to_report(language, RULES_PRINTED).to_text(),
            args.out.display(),
            page_path.display()
        ))?;
    }
    failures.finish()
}

fn estimate(args: &EstimateArgs) -> Result<()> {
    let read = |path: &PathBuf| {
        Rules::from_json(&shogi::text::decode(&files::read(path)?))
            .with_context(|| path.display().to_string())
    };
    let rules = args.rules.as_ref().map_or_else(|| Ok(Rules::shipped()), read)?;
    let (language, mut failures, mut listed) =
        (args.output.language(), Failures::default(), Vec::new());
    for game in sources::games(&args.games).into_iter().filter_map(|game| failures.note(game)) {
        let estimate = rules.estimate(&game.record)?;
        if args.output.json {
            let mut fields = estimate.to_json(language);
            fields["name"] = game.name.into();
            listed.push(fields);
        } else {
            print(estimate.to_report(&game.name, language).to_text())?;
        }
    }
    if args.output.json {
        print(json!({ "games": listed, "errors": failures.0 }))?;
    }
    failures.finish()
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Learn(args) => learn(args),
        Command::Estimate(args) => estimate(args),
    }
}
