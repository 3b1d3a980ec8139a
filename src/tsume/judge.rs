//! `kansosen tsume check` and `kansosen tsume score`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use extensions::Report;
use extensions::tsume::{
    Check, Collection, Composition, Effort, Score, favourite_motifs, omissions,
};
use mate::Solver;
use serde_json::{Value, json};
use usi::{Loader, Options};

use super::problems::{Refusals, in_files};
use crate::console::{print, print_if_read, progress_bar};
use crate::flags::{OptionArgs, OutputArgs, cores, seconds};
use crate::{files, interrupt, named_page};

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

/// One run over some problems.
struct Batch<'a> {
    args: &'a Args,
    options: Options,
    solver: Solver,
    refusals: Refusals,
    problems: Vec<Composition>,
    /// Those that Ctrl-C left without a result.
    unfinished: Vec<Composition>,
    page: Report,
    /// One problem was asked for, so the JSON is that problem's.
    is_single: bool,
}

impl<'a> Batch<'a> {
    fn new(args: &'a Args) -> Result<Self> {
        if let Some(path) = &args.html {
            named_page::try_first(path)?;
        }
        let paths: Vec<PathBuf> = args.position.iter().map(PathBuf::from).collect();
        let mut refusals = Refusals::default();
        let mut problems = if paths.iter().any(|path| path.exists() || path == Path::new("-")) {
            in_files(&paths, &mut refusals)
        } else {
            let name = args.output.language().pick("Problem", "問題");
            vec![Composition::of_position(name, files::position(&args.position, None)?)?]
        };
        let is_single = problems.len() + refusals.failures.0.len() == 1 && !paths[0].is_dir();
        if let Some(text) = &args.solution {
            ensure!(is_single, "--solution is for one problem");
            let solved = problems.pop().map(|problem| with_solution(problem, text)).transpose();
            problems.extend(solved.context("--solution")?);
        }
        let options = args.options.over(&[("Threads", cores())])?;
        let solver = Solver::with_threads(options.settings().memory, options.settings().threads);
        let (unfinished, page) = Default::default();
        Ok(Self { args, options, solver, refusals, problems, unfinished, page, is_single })
    }

    /// Judges each problem, printing its report as soon as there is one. `judge` returns the
    /// result, its report and its part of the page.
    fn each<T>(
        &mut self,
        mut judge: impl FnMut(&mut Solver, Composition, Effort) -> Result<(T, Report, Report)>,
    ) -> Result<Vec<T>> {
        interrupt::watch()?;
        let stop = Some(interrupt::control().stop_flag());
        let effort = Effort { time: self.args.seconds, nodes: self.args.nodes, stop };
        let (bar, mut results) = (progress_bar(self.problems.len(), ""), Vec::new());
        let mut problems = std::mem::take(&mut self.problems).into_iter();
        while let Some(problem) = problems.next() {
            let judged = judge(&mut self.solver, problem.clone(), effort);
            if interrupt::happened() {
                self.unfinished = [problem].into_iter().chain(problems).collect();
                break;
            }
            if let Err(error) = &judged {
                self.refusals.on_page.push(format!("{}: {error:#}", problem.name_on_page()));
            }
            let judged =
                bar.suspend(|| self.refusals.failures.note(judged.context(problem.name())));
            if let Some((result, report, page)) = judged {
                bar.suspend(|| self.show(&report))?;
                results.push(result);
                self.page.append(page);
            }
            bar.inc(1);
        }
        Ok(results)
    }

    /// With a page to write, the work goes on even if nobody reads this.
    fn print(&self, text: impl std::fmt::Display) -> Result<()> {
        if self.args.html.is_some() { print_if_read(text) } else { print(text) }
    }

    fn show(&self, report: &Report) -> Result<()> {
        if self.args.output.json || report.is_empty() {
            Ok(())
        } else {
            self.print(report.to_text() + if self.is_single { "" } else { "\n" })
        }
    }

    fn print_json(&self, mut listed: Vec<Value>, mut document: Value) -> Result<()> {
        if self.is_single {
            return listed.pop().into_iter().try_for_each(|problem| self.print(problem));
        }
        document["problems"] = listed.into();
        document["errors"] = json!(self.refusals.failures.0);
        document["unfinished"] = self.unfinished.iter().map(Composition::name).collect();
        self.print(document)
    }

    fn write_page(&self, path: &Path, title: &str) -> Result<()> {
        // Interrupted before any result: an earlier page is worth more than this one.
        if self.page.is_empty() && !self.unfinished.is_empty() {
            return Ok(());
        }
        let language = self.args.output.language();
        let unfinished: Vec<_> = self.unfinished.iter().map(Composition::name_on_page).collect();
        let mut page = omissions(&self.refusals.on_page, &unfinished, language);
        page.append(self.page.clone());
        named_page::write(path, &page.to_html(title, language))
    }

    /// Each output is written even if the other fails.
    fn finish(self, title: &str, listed: Vec<Value>, document: Value) -> Result<()> {
        let written = self.args.html.as_ref().map_or(Ok(()), |path| self.write_page(path, title));
        if self.args.output.json {
            self.print_json(listed, document)?;
        }
        written?;
        interrupt::check()?;
        self.refusals.failures.finish()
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
    let listed = batch.each(|solver, problem, effort| {
        let check = Check::new(solver, problem, effort);
        Ok((check.to_json(), check.to_report(language), check.to_page(language)))
    })?;
    batch.finish(language.pick("Soundness", "詰将棋の検討"), listed, json!({}))
}

pub fn score(ScoreArgs { common: args, against }: &ScoreArgs) -> Result<()> {
    let (mut batch, language) = (Batch::new(args)?, args.output.language());
    let (loader, mut collection) = (Loader::new(&batch.options)?, Collection::default());
    let known = in_files(against, &mut batch.refusals);
    for problem in progress_bar(known.len(), "--against").wrap_iter(known.iter()) {
        collection.add(&mut batch.solver, problem);
    }
    let scores = batch.each(|solver, problem, effort| {
        let score = Score::new(loader.network(), solver, problem, &collection, effort, language)?;
        let (report, page) = (score.to_report(language), score.to_page(language));
        Ok((score, report, page))
    })?;
    let (composers, summary) =
        favourite_motifs(if batch.is_single { &[] } else { &scores }, language);
    batch.show(&summary)?;
    batch.page.append(summary);
    let listed = scores.iter().map(Score::to_json).collect();
    batch.finish(language.pick("Scores", "詰将棋の評価"), listed, json!({ "composers": composers }))
}
