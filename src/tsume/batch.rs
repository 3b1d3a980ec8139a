//! What `tsume check` and `tsume score` share: their flags, the loop over problems, and the outputs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use extensions::document::Document;
use extensions::tsume::json::Composer;
use extensions::tsume::{Composition, Effort, omissions};
use mate::Solver;
use shogi::record::Record;
use usi::Options;

use super::json;
use super::problems::{Refusals, in_files};
use crate::console::{print, print_if_read, progress_bar};
use crate::flags::{OptionArgs, OutputArgs, seconds};
use crate::position_arg::PositionArg;
use crate::{interrupt, named_page};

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
    pub output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

/// What came of one problem.
pub struct Judged<T> {
    pub result: T,
    /// The report for the terminal.
    pub report: Document,
    /// The problem's part of the page.
    pub page: Document,
}

/// One run over some problems.
pub struct Batch<'a> {
    args: &'a Args,
    pub options: Options,
    pub solver: Solver,
    pub refusals: Refusals,
    problems: Vec<Composition>,
    /// The problems that Ctrl-C left without a result.
    unfinished: Vec<Composition>,
    pub page: Document,
    /// One problem was asked for, so the JSON is that problem's.
    pub is_single: bool,
}

impl<'a> Batch<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        if let Some(path) = &args.html {
            named_page::ensure_writable(path)?;
        }
        let paths: Vec<PathBuf> = args.position.iter().map(PathBuf::from).collect();
        let mut refusals = Refusals::default();
        let mut problems = if paths.iter().any(|path| path.exists() || path == Path::new("-")) {
            in_files(&paths, &mut refusals)
        } else {
            let name = args.output.language().pick("Problem", "問題");
            vec![Composition::of_position(
                name,
                PositionArg::read(&args.position)?.chosen_by(Record::end)?,
            )?]
        };
        let is_single = problems.len() + refusals.failures.0.len() == 1 && !paths[0].is_dir();
        if let Some(text) = &args.solution {
            ensure!(is_single, "--solution is for one problem");
            if let Some(problem) = problems.pop() {
                problems.push(with_solution(problem, text).context("--solution")?);
            }
        }
        let options = args.options.on_every_core()?;
        let solver = Solver::with_threads(options.memory(), options.threads());
        Ok(Self {
            args,
            options,
            solver,
            refusals,
            problems,
            unfinished: Vec::new(),
            page: Document::default(),
            is_single,
        })
    }

    /// Judges each problem, printing its report as soon as there is one.
    pub fn judge_each<T>(
        &mut self,
        mut judge: impl FnMut(&mut Solver, Composition, Effort) -> Result<Judged<T>>,
    ) -> Result<Vec<T>> {
        interrupt::watch()?;
        let stop = Some(interrupt::control().stop_flag());
        let effort = Effort { time: self.args.seconds, nodes: self.args.nodes, stop };
        let bar = progress_bar(self.problems.len(), "");
        let mut results = Vec::new();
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
            if let Some(Judged { result, report, page }) = judged {
                bar.suspend(|| self.show(&report))?;
                results.push(result);
                self.page.append(page);
            }
            bar.inc(1);
        }
        Ok(results)
    }

    /// Prints `text`. With a page to write, the work goes on even if nobody reads standard output.
    fn print(&self, text: impl std::fmt::Display) -> Result<()> {
        if self.args.html.is_some() { print_if_read(text) } else { print(text) }
    }

    /// Prints `report`, unless JSON was asked for.
    pub fn show(&self, report: &Document) -> Result<()> {
        if self.args.output.json || report.is_empty() {
            Ok(())
        } else {
            self.print(report.to_text() + if self.is_single { "" } else { "\n" })
        }
    }

    fn print_json(
        &self,
        problems: Vec<json::Problem>,
        composers: Option<Vec<Composer>>,
    ) -> Result<()> {
        if !self.is_single {
            let errors = self.refusals.failures.0.clone();
            let unfinished = self.unfinished.iter().map(Composition::name).collect();
            let batch = json::Batch { composers, problems, errors, unfinished };
            self.print(serde_json::to_string(&batch)?)?;
        } else if let Some(problem) = problems.first() {
            self.print(serde_json::to_string(problem)?)?;
        }
        Ok(())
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
        named_page::write(path, &web::document_page(&page, title, language))
    }

    /// Writes the page and prints the JSON. Each is written even if the other fails.
    pub fn finish(
        self,
        title: &str,
        problems: Vec<json::Problem>,
        composers: Option<Vec<Composer>>,
    ) -> Result<()> {
        let written = self.args.html.as_ref().map_or(Ok(()), |path| self.write_page(path, title));
        if self.args.output.json {
            self.print_json(problems, composers)?;
        }
        written?;
        interrupt::check()?;
        self.refusals.failures.finish()
    }
}

/// `problem` with the moves written in `text` as its solution.
fn with_solution(problem: Composition, text: &str) -> Result<Composition> {
    let spaced = text.replace("同　", "同").replace("同 ", "同").replace(['▲', '△'], " ");
    let mut position = problem.position().clone();
    let mut moves = Vec::new();
    for word in spaced.split_whitespace() {
        let mv = position.parse_written_move(word)?;
        position.play(mv);
        moves.push(mv);
    }
    Ok(problem.with_solution(moves)?)
}
