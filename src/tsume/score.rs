//! `kansosen tsume score`.

use std::path::PathBuf;

use anyhow::Result;
use extensions::tsume::{Collection, Composers, Score};

use super::batch::{self, Batch, Judged};
use super::json;
use super::problems::in_files;
use crate::analysts::Setup;
use crate::console::progress_bar;

#[derive(clap::Args)]
#[group(id = "ScoreArgs")]
pub struct Args {
    #[command(flatten)]
    common: batch::Args,
    /// Look for predecessors in this collection
    #[arg(long, value_name = "FOLDER")]
    against: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let language = args.common.output.language();
    let mut batch = Batch::new(&args.common)?;
    let network = Setup::load(&batch.options)?.network();
    let known = in_files(&args.against, &mut batch.refusals);
    let mut collection = Collection::default();
    for problem in progress_bar(known.len(), "--against").wrap_iter(known.iter()) {
        collection.add(&mut batch.solver, problem);
    }
    let scores = batch.judge_each(|solver, problem, effort| {
        let score = Score::new(&network, solver, problem, &collection, effort, language)?;
        Ok(Judged {
            report: score.to_report(language),
            page: score.to_page(language),
            result: score,
        })
    })?;
    let composers = Composers::of(&scores);
    if !batch.is_single {
        let summary = composers.to_report(language);
        batch.show(&summary)?;
        batch.page.append(summary);
    }
    let problems = scores.iter().map(|score| json::Problem::Scored(score.to_json())).collect();
    batch.finish(language.pick("Scores", "詰将棋の評価"), problems, Some(composers.to_json()))
}
