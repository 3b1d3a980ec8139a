//! `kansosen book`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use engine::Control;
use extensions::analysis::Request;
use extensions::book::Repertoire;

use crate::analysts::Setup;
use crate::failures::Failures;
use crate::flags::{JudgeArgs, OptionArgs};
use crate::{console, seal, sources, writing};

const DEFAULT_PLAYOUTS: u64 = 1000;
/// What the seal says that the file is.
const SUBJECT: &str = "book";

#[derive(clap::Args)]
pub struct Args {
    /// Record files, or folders of them
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Take each game up to this move
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..))]
    moves: u32,
    /// Take only moves that so many games played
    #[arg(long, default_value_t = 1, value_name = "N")]
    min_games: u64,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &Args) -> Result<()> {
    writing::try_output(&args.out)?;
    seal::ensure_may_replace(&args.out, SUBJECT)?;
    let (mut repertoire, mut failures) = (Repertoire::default(), Failures::default());
    for game in sources::games(&args.games) {
        if let Some(game) = failures.note(game) {
            repertoire.add(&game.record, args.moves);
        }
    }
    let positions = repertoire.keep_common(args.min_games);
    ensure!(
        positions > 0,
        "no move up to move {} is in {} or more games",
        args.moves,
        args.min_games
    );

    let mut analysts = Setup::load(&args.options.on_every_core()?)?.analysts(&args.judge)?;
    let (control, sink) =
        (Control::new(), console::progress_sink(&format!("{positions} positions")));
    let request = Request::new(args.judge.playouts(&*analysts[0], DEFAULT_PLAYOUTS), &control);
    let book = repertoire.score(&mut analysts, request.with_sink(&sink))?;
    drop(sink);
    ensure!(book.positions > 0, "every move was a mistake, so there is no book to write");
    // The search may have taken hours.
    seal::ensure_may_replace(&args.out, SUBJECT)?;
    writing::write(&args.out, seal::apply(book.text.as_bytes(), SUBJECT, seal::BOOK))?;
    console::print_if_read(format!(
        "{}: {} positions; {} moves left out as mistakes",
        args.out.display(),
        book.positions,
        book.mistakes
    ))?;
    failures.finish()
}
