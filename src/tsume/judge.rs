//! `kansosen tsume check` and `kansosen tsume score`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use extensions::Report;
use extensions::tsume::{Check, Collection, Composition, Effort, Score, favourite_motifs};
use mate::Solver;
use serde_json::{Value, json};
use usi::{Loader, Options};

use crate::console::{print, progress_bar};
use crate::failures::Failures;
use crate::flags::{OptionArgs, OutputArgs, cores, seconds};
use crate::{files, sources};

#[derive(clap::Args)]
pub struct Args {
    /// An SFEN, or record files and folders. A record's moves are the composer's solution
    #[arg(required = true)]
    position: Vec<String>,
    /// The composer's solution, in USI or Japanese notation with spaces between the moves
    #[arg(long, value_name = "MOVES")]
    solution: Option<String>,
    /// The time for one problem
    #[arg(long, value_parser = seconds, default_value = "30")]
    seconds: Duration,
    /// Give up after this many positions [default: never]
    #[arg(long)]
    nodes: Option<u64>,
    /// Also write a page with boards
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

#[derive(clap::Args)]
pub struct ScoreArgs {
    #[command(flatten)]
    common: Args,
    /// Look for predecessors in this collection
    #[arg(long, value_name = "FOLDER")]
    against: Vec<PathBuf>,
}

/// A problem is named by its file, the same however the path to that was written.
fn in_files(paths: &[PathBuf]) -> impl Iterator<Item = Result<(PathBuf, Composition)>> {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    sources::games(paths).into_iter().map(move |game| {
        let game = game?;
        files::refuse_foul(&game.record, &game.path)?;
        let full = game.path.canonicalize().unwrap_or_else(|_| game.path.clone());
        let number = game.number.map_or(String::new(), |number| format!("#{number}"));
        let name = format!("{}{number}", full.strip_prefix(&here).unwrap_or(&full).display());
        Ok((game.path, Composition::of_record(&name, &game.record).context(name)?))
    })
}

/// One run over some problems.
struct Batch<'a> {
    args: &'a Args,
    options: Options,
    solver: Solver,
    failures: Failures,
    problems: Vec<Composition>,
    /// One problem was asked for, so the JSON is that problem's.
    is_single: bool,
}

impl<'a> Batch<'a> {
    fn new(args: &'a Args) -> Result<Self> {
        let (paths, mut failures): (Vec<PathBuf>, _) =
            (args.position.iter().map(PathBuf::from).collect(), Failures::default());
        let mut problems = Vec::new();
        if paths.iter().any(|path| path.exists() || path == Path::new("-")) {
            for (path, problem) in in_files(&paths).filter_map(|problem| failures.note(problem)) {
                ensure!(
                    !args.html.as_ref().is_some_and(|html| files::is_same_file(html, &path)),
                    "--html would overwrite {}",
                    path.display()
                );
                problems.push(problem);
            }
        } else {
            let position = files::position(&args.position, None)?;
            problems.push(Composition::of_position(
                args.output.language().pick("Problem", "問題"),
                position,
            )?);
        }
        let is_single = problems.len() + failures.0.len() == 1 && !paths[0].is_dir();
        if let Some(text) = &args.solution {
            ensure!(is_single, "--solution is for one problem");
            let solved = problems.pop().map(|problem| with_solution(problem, text)).transpose();
            problems.extend(solved.context("--solution")?);
        }
        let options = args.options.over(&[("Threads", cores())])?;
        let solver = Solver::with_threads(options.settings().memory, options.settings().threads);
        Ok(Self { args, options, solver, failures, problems, is_single })
    }

    /// Judges each problem, printing its report as soon as there is one.
    fn each<T>(
        &mut self,
        mut judge: impl FnMut(&mut Solver, Composition, Effort) -> Result<(T, Report)>,
    ) -> Result<(Vec<T>, Report)> {
        let (bar, effort) = (
            progress_bar(self.problems.len(), ""),
            Effort { time: self.args.seconds, nodes: self.args.nodes },
        );
        let (mut results, mut page) = (Vec::new(), Report::default());
        for problem in bar.wrap_iter(std::mem::take(&mut self.problems).into_iter()) {
            let name = problem.name().to_owned();
            let judged = judge(&mut self.solver, problem, effort).context(name);
            let Some((result, report)) = bar.suspend(|| self.failures.note(judged)) else {
                continue;
            };
            bar.suspend(|| self.show(&report))?;
            results.push(result);
            page.append(report);
        }
        Ok((results, page))
    }

    fn show(&self, report: &Report) -> Result<()> {
        if self.args.output.json || report.is_empty() {
            Ok(())
        } else {
            print(report.to_text() + if self.is_single { "" } else { "\n" })
        }
    }

    fn finish(
        self,
        title: &str,
        report: &Report,
        mut listed: Vec<Value>,
        mut document: Value,
    ) -> Result<()> {
        if let Some(path) = self.args.html.as_ref().filter(|_| !report.is_empty()) {
            files::write(path, report.to_html(title, self.args.output.language()))?;
        }
        if self.args.output.json && self.is_single {
            listed.pop().into_iter().try_for_each(print)?;
        } else if self.args.output.json {
            (document["problems"], document["errors"]) = (listed.into(), json!(self.failures.0));
            print(document)?;
        }
        self.failures.finish()
    }
}

fn with_solution(problem: Composition, text: &str) -> Result<Composition> {
    let (mut position, mut moves) = (problem.position().clone(), Vec::new());
    for word in
        text.replace("同　", "同").replace("同 ", "同").replace(['▲', '△'], " ").split_whitespace()
    {
        moves.push(position.parse_written_move(word)?);
        position.play(moves[moves.len() - 1]);
    }
    Ok(problem.with_solution(moves)?)
}

pub fn check(args: &Args) -> Result<()> {
    let (mut batch, language) = (Batch::new(args)?, args.output.language());
    let (listed, report) = batch.each(|solver, problem, effort| {
        let check = Check::new(solver, problem, effort);
        Ok((check.to_json(), check.to_report(language)))
    })?;
    batch.finish(language.pick("Soundness", "詰将棋の検討"), &report, listed, json!({}))
}

pub fn score(ScoreArgs { common: args, against }: &ScoreArgs) -> Result<()> {
    let (mut batch, language) = (Batch::new(args)?, args.output.language());
    let (loader, mut collection) = (Loader::new(&batch.options)?, Collection::default());
    let known: Vec<_> =
        in_files(against).filter_map(|problem| batch.failures.note(problem)).collect();
    for (_, problem) in progress_bar(known.len(), "--against").wrap_iter(known.iter()) {
        collection.add(&mut batch.solver, problem);
    }
    let (scores, mut report) = batch.each(|solver, problem, effort| {
        let score = Score::new(loader.network(), solver, problem, &collection, effort)?;
        let report = score.to_report(language);
        Ok((score, report))
    })?;
    let (composers, summary) =
        favourite_motifs(if batch.is_single { &[] } else { &scores }, language);
    batch.show(&summary)?;
    report.append(summary);
    let listed = scores.iter().map(Score::to_json).collect();
    batch.finish(
        language.pick("Scores", "詰将棋の評価"),
        &report,
        listed,
        json!({ "composers": composers }),
    )
}
