//! `kansosen tsume check`.

use anyhow::Result;
use extensions::tsume::Check;

use super::batch::{Args, Batch, Judged};
use super::json;

pub fn run(args: &Args) -> Result<()> {
    let language = args.output.language();
    let mut batch = Batch::new(args)?;
    let problems = batch.judge_each(|solver, problem, effort| {
        let check = Check::new(solver, problem, effort);
        Ok(Judged {
            report: check.to_report(language),
            page: check.to_page(language),
            result: json::Problem::Checked(check.to_json()),
        })
    })?;
    batch.finish(language.pick("Soundness", "詰将棋の検討"), problems, None)
}
