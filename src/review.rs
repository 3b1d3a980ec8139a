//! `kansosen review`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use extensions::review::{PlayerReport, Review};

use extensions::{Desk, Language};
use serde_json::json;
use shogi::text::excerpt;

use crate::console::{print, share_bar};
use crate::failures::{Failures, Reported, complain};
use crate::files;
use crate::flags::{JudgeArgs, OptionArgs, OutputArgs};
use crate::namer::Namer;
use crate::sources::{self, Game};

#[derive(clap::Args, Default)]
pub struct Args {
    /// Record files or folders; `-` is standard input
    games: Vec<PathBuf>,
    /// Review the game on the clipboard
    #[arg(long)]
    clipboard: bool,
    /// Where the results go [default: beside each game]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write one page on this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Open the page in the browser: the player's, or the first game's
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

fn from_clipboard() -> Vec<Result<Game>> {
    let text = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
    let (source, text) = (Path::new("clipboard"), text.context("the clipboard cannot be read"));
    sources::named(
        source,
        text.map_or_else(
            |error| vec![Err(error)],
            |text| files::records_in(text.as_bytes(), source),
        ),
    )
}

fn inputs(args: &Args) -> Result<Vec<Result<Game>>> {
    let mut games = sources::games(&args.games);
    if args.clipboard {
        games.extend(from_clipboard());
    } else if args.games.is_empty() {
        ensure!(!std::io::stdin().is_terminal(), "give a record file or a folder, or --clipboard");
        games = sources::games(&["-".into()]);
    }
    Ok(games)
}

/// A game with no file has its name from its date, so that the next one does not replace it.
fn name(game: &Game) -> String {
    let date = game.record.header("開始日時").filter(|_| !game.path.is_file()).unwrap_or("");
    let digits: String = date.chars().filter(char::is_ascii_digit).take(14).collect();
    if digits.is_empty() || game.path != Path::new("clipboard") {
        game.name.clone()
    } else {
        format!("{}-{digits}", game.name)
    }
}

/// The path from `folder` to `page`, with `/` between its parts.
fn link(folder: &Path, page: &Path) -> String {
    let [folder, page] = [folder, page]
        .map(|path| std::path::absolute(Path::new(".").join(path)).unwrap_or_default());
    let shared = folder.iter().zip(&page).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    up.chain(page.iter().skip(shared).map(|part| part.to_string_lossy()))
        .collect::<Vec<_>>()
        .join("/")
}

fn review(
    args: &Args,
    desks: &mut [Desk],
    game: &Game,
    [page, kif]: &[PathBuf; 2],
    language: Language,
) -> Result<Review> {
    let review = Review::new(desks, game.record.clone(), args.judge.nodes, &share_bar(&game.name))
        .with_context(|| game.path.display().to_string())?;
    files::write(page, review.to_html(language))?;
    files::write(kif, review.to_kif(language))?;
    Ok(review)
}

pub fn run(args: &Args) -> Result<()> {
    let (language, mut failures) = (args.output.language(), Failures::default());
    let games: Vec<Game> =
        inputs(args)?.into_iter().filter_map(|game| failures.note(game)).collect();
    let mut report = args.player.as_ref().map(|name| PlayerReport::new(name, language));
    if let (Some(report), Some(name), Some(game)) = (&report, &args.player, games.first())
        && games.iter().all(|game| report.side_in(&game.record).is_none())
    {
        let names: Vec<_> = shogi::Color::iter()
            .filter_map(|color| game.record.player(color))
            .map(excerpt)
            .collect();
        bail!("--player: no game is {}'s; the first one names {names:?}", excerpt(name));
    }
    args.out.iter().try_for_each(|out| {
        std::fs::create_dir_all(out).with_context(|| out.display().to_string())
    })?;
    let beside = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
    let home = args
        .out
        .clone()
        .or(args.games.first().map(|path| if path.is_dir() { path.clone() } else { beside(path) }))
        .unwrap_or_default();
    let mut namer = Namer::sparing(
        args.games.iter().chain(games.iter().map(|game| &game.path)).map(PathBuf::as_path),
    );
    let (mut desks, mut listed, mut shown) = (None, Vec::new(), None);
    for game in &games {
        let paths = namer.claim(
            &args.out.clone().unwrap_or_else(|| beside(&game.path)),
            &name(game),
            [".html", ".review.kif"],
        );
        // After a failure, an outside engine is started afresh.
        let mut seated = desks.take().map_or_else(|| args.judge.desks(&args.options), Ok)?;
        let Some(review) = failures.note(review(args, &mut seated, game, &paths, language)) else {
            continue;
        };
        desks = Some(seated);
        report.iter_mut().for_each(|report| report.add(&review, &link(&home, &paths[0])));
        let [page, kif] = paths.each_ref().map(|path| path.display().to_string());
        if args.output.json {
            let mut fields = review.to_json(language);
            (fields["source"], fields["page"], fields["kif"]) =
                (game.path.display().to_string().into(), page.into(), kif.into());
            listed.push(fields);
        } else {
            print(format!("{page}  {}", review.outcome(language)).replace(char::is_control, " "))?;
        }
        shown.get_or_insert_with(|| paths[0].clone());
    }
    let mut document = json!({ "games": listed, "errors": failures.0 });
    if let Some((report, name)) = report.zip(args.player.as_ref()).filter(|_| shown.is_some()) {
        let safe: String = name
            .chars()
            .take(60)
            .map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' })
            .collect();
        let [page] = namer.claim(&home, &safe, [".player.html"]);
        files::write(&page, report.to_html())?;
        document["player"] = page.display().to_string().into();
        if !args.output.json {
            print(page.display())?;
        }
        shown = Some(page);
    }
    if args.output.json {
        print(document)?;
    }
    // The page is written and named above, so a machine without a browser has lost nothing.
    shown
        .filter(|_| args.open)
        .into_iter()
        .for_each(|page| _ = opener::open_browser(Path::new(".").join(page)));
    failures.finish()
}

/// Files dropped on the program.
pub fn dropped(games: Vec<PathBuf>) -> Result<()> {
    if let Some(missing) = games.iter().find(|path| !path.exists()) {
        bail!("`{}` is neither a subcommand nor a file (see --help)", missing.display());
    }
    run(&Args { games, open: true, ..Args::default() }).map_err(|error| {
        complain(&error);
        // Windows closes the console as soon as the program ends.
        if cfg!(windows) && std::io::stdin().is_terminal() {
            eprintln!("Press Enter. Enter キーを押してください。");
            let _ = std::io::stdin().read_line(&mut String::new());
        }
        Reported.into()
    })
}
