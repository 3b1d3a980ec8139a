//! `kansosen skill`.

mod json;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use engine::Control;
use extensions::analysis::Request;
use extensions::review;
use extensions::skill::{self, Cohorts, Rules, Study};
use shogi::record::Record;

use crate::analysts::Setup;
use crate::console::{print, print_json, progress_callback};
use crate::failures::{Failures, warn_of};
use crate::flags::{JudgeArgs, OptionArgs, OutputArgs, assignment};
use crate::namer::Namer;
use crate::{interrupt, named_page, reading, seal, sources, writing};

/// This many playouts a position find the mistakes that lose 10 points, at a few seconds a game.
const MISTAKE_PLAYOUTS: u64 = 150;
/// The terminal gets this many of each class's rules. The page has them all.
const MAX_PRINTED_RULES: usize = 10;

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
    /// Rules from `skill learn` [default: amateur and professional]
    #[arg(long)]
    rules: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

/// The readable games under `paths`.
fn read_games(paths: &[PathBuf], failures: &mut Failures) -> Vec<Record> {
    let mut records = Vec::new();
    for game in sources::games(paths).filter_map(|game| failures.note(game)) {
        warn_of(&game.record, &game.path);
        records.push(game.record);
    }
    records
}

/// Fails if `path` cannot be written, or if it holds someone else's file: ours begin with `start`.
fn check_output(path: &Path, start: &str) -> Result<()> {
    writing::try_output(path)?;
    let is_ours = |found: Vec<u8>| found.is_empty() || found == start.as_bytes();
    let is_free =
        !path.exists() || seal::first_bytes(path, start.len() as u64).is_some_and(is_ours);
    ensure!(is_free, seal::refusal(path));
    Ok(())
}

/// Fails before the work if any output could not be written. Returns the page's path.
fn check_outputs(args: &LearnArgs) -> Result<PathBuf> {
    check_output(&args.out, Rules::JSON_START)?;
    if let Some(folder) = &args.export {
        for (name, start) in Study::EXPORT_STARTS {
            check_output(&folder.join(name), start)?;
        }
    }
    let is_html = args.out.extension().is_some_and(|ending| ending == "html");
    let name = if is_html { args.out.file_name() } else { args.out.file_stem() };
    let name = name.unwrap_or_default();
    let folder = args.out.parent().unwrap_or(Path::new(""));
    let mut namer = Namer::sparing([args.out.as_path()]);
    let [page] = namer.claim(folder, &name.to_string_lossy(), [".html"], named_page::is_free);
    Ok(page)
}

/// Fails once Ctrl-C has been pressed, so that a long file is given up.
struct UntilInterrupted<'a>(&'a mut dyn Write);

impl Write for UntilInterrupted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn export(study: &Study, folder: &Path) -> Result<()> {
    study.export(|name, content| {
        writing::write_with(&folder.join(name), &|file| content(&mut UntilInterrupted(file)))
    })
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
            let mut analysts =
                Setup::load(&args.options.on_every_core()?)?.analysts(&args.judge)?;
            let control = Control::new();
            let request =
                Request::new(args.judge.playouts(&*analysts[0], MISTAKE_PLAYOUTS), &control);
            let judge = |record: &Record| review::judge_moves(&mut analysts, record, request);
            let progress = progress_callback(args.output.language().pick("Reviewing", "検討中"));
            Cohorts::by_mistakes(records, args.player.as_deref(), judge, &progress)?
        }
    })
}

fn learn(args: &LearnArgs) -> Result<()> {
    let language = args.output.language();
    let mut failures = Failures::default();
    let page_path = check_outputs(args)?;
    let threads = args.options.on_every_core()?.threads();
    let mut classes = Vec::<(String, Vec<Record>)>::new();
    for (name, path) in &args.classes {
        let mut records = read_games(&[path.into()], &mut failures);
        match classes.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) => known.append(&mut records),
            None => classes.push((name.clone(), records)),
        }
    }
    let records = read_games(&args.games, &mut failures);
    let cohorts = match args.by {
        Some(by) => split(args, by, &records)?,
        None => Cohorts::given(&classes),
    };
    let study = skill::learn(
        cohorts,
        args.moves as usize,
        threads,
        &progress_callback(language.pick("Learning", "学習中")),
    )?;

    interrupt::watch()?;
    writing::write(&args.out, study.rules().to_json())?;
    let report = study.to_report(language, usize::MAX);
    named_page::write(
        &page_path,
        &web::document_page(&report, language.pick("Rules", "指し手の規則"), language),
    )?;
    if let Some(folder) = &args.export {
        failures.note(export(&study, folder));
    }
    if args.output.json {
        let document = json::Learned {
            study: study.to_json(language),
            page: page_path.display().to_string(),
            errors: failures.0.clone(),
        };
        print_json(&document)?;
    } else {
        print(format!(
            "{}\n\n{}\n{}",
            study.to_report(language, MAX_PRINTED_RULES).to_text(),
            args.out.display(),
            page_path.display()
        ))?;
    }
    failures.finish()
}

fn estimate(args: &EstimateArgs) -> Result<()> {
    // No option is used here, but a wrong one is still an error.
    args.options.applied_to(Default::default())?;
    let rules = match &args.rules {
        Some(path) => Rules::from_json(&shogi::text::decode(&reading::read(path)?))
            .with_context(|| path.display().to_string())?,
        None => Rules::shipped(),
    };
    let language = args.output.language();
    let mut failures = Failures::default();
    let mut games = Vec::new();
    for game in sources::games(&args.games).filter_map(|game| failures.note(game)) {
        warn_of(&game.record, &game.path);
        let estimate = rules.estimate(&game.record)?;
        if args.output.json {
            games.push(json::EstimatedGame {
                estimate: estimate.to_json(language),
                name: game.name,
            });
        } else {
            print(estimate.to_report(&game.name, language).to_text())?;
        }
    }
    if args.output.json {
        print_json(&json::Estimates { games, errors: failures.0.clone() })?;
    }
    failures.finish()
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Learn(args) => learn(args),
        Command::Estimate(args) => estimate(args),
    }
}

/// Adds the documents that `kansosen skill` prints to `generator`'s definitions.
#[cfg(test)]
pub fn define_schemas(generator: &mut schemars::SchemaGenerator) {
    generator.subschema_for::<json::Learned>();
    generator.subschema_for::<json::Estimates>();
}
