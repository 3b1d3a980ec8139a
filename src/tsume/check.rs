//! `kansosen tsume check`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use extensions::tsume::Check;
use shogi::record::{Record, kif_extension};

use super::batch::{self, Batch, Judged};
use super::json;
use crate::{seal, writing};

/// What the seal says that the KIF is.
const SUBJECT: &str = "notebook";

#[derive(clap::Args)]
#[group(id = "CheckArgs")]
pub struct Args {
    #[command(flatten)]
    common: batch::Args,
    /// Also write one problem's solution, with its other defences and its tries as variations
    #[arg(long, value_name = "FILE")]
    kif: Option<PathBuf>,
}

/// Other programs tell the encoding by the extension: `.kifu` is UTF-8, and `.kif` is Shift_JIS.
fn write_kif(path: &Path, record: &Record) -> Result<()> {
    let wants_utf8 = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("kifu"));
    let kif = if wants_utf8 { record.to_utf8_kif() } else { record.to_kif() };
    ensure!(
        wants_utf8 || kif_extension(&kif) == "kif",
        "{}: Shift_JIS lacks a character of the title or the composer; name it .kifu",
        path.display()
    );
    seal::ensure_may_replace(path, SUBJECT)?;
    writing::write(path, seal::apply(&kif, SUBJECT, seal::KIF))
}

pub fn run(args: &Args) -> Result<()> {
    let language = args.common.output.language();
    let mut batch = Batch::new(&args.common)?;
    if let Some(path) = &args.kif {
        ensure!(batch.is_single, "--kif is for one problem");
        writing::try_output(path)?;
        seal::ensure_may_replace(path, SUBJECT)?;
    }
    let mut checks = batch.judge_each(|solver, problem, effort| {
        let check = Check::new(solver, problem, effort);
        let record = args.kif.is_some().then(|| check.to_record(language));
        Ok(Judged {
            report: check.to_report(language),
            page: check.to_page(language),
            result: (json::Problem::Checked(check.to_json()), record),
        })
    })?;
    if let Some((path, record)) =
        args.kif.as_ref().zip(checks.first_mut().and_then(|it| it.1.take()))
    {
        batch.refusals.failures.note(write_kif(path, &record));
    }
    let problems = checks.into_iter().map(|(problem, _)| problem).collect();
    batch.finish(language.pick("Soundness", "詰将棋の検討"), problems, None)
}
