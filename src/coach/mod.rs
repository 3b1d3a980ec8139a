//! `kansosen coach`.

mod pages;
mod searches;
mod store;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use extensions::coach::json::PlayerJson;
use extensions::coach::{Report, Roster};
use schemars::JsonSchema;
use serde::Serialize;
use shogi::Color;
use shogi::record::Record;
use shogi::text::excerpt;

use crate::failures::Failures;
use crate::flags::{JudgeArgs, OptionArgs, OutputArgs};
use crate::namer::Namer;
use crate::sources::{self, Game};
use crate::{console, interrupt, writing};
use pages::Pages;
use searches::Searches;

const MAX_GAMES: usize = 20_000;

#[derive(clap::Args)]
pub struct Args {
    /// Record files, or folders of them
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Coach this player [default: everybody, with a roster]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The folder for the pages [default: that of the games]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The most drills for a player
    #[arg(long, default_value_t = 12, value_name = "N", value_parser = clap::value_parser!(u16).range(..=200))]
    drills: u16,
    /// Open the page in the browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

/// What was found for each player.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "coach")]
pub struct CoachJson {
    players: Vec<PlayerWithPage>,
    /// The roster's page, without `--player`.
    roster: Option<String>,
    /// Names that may have been merged, or kept apart, wrongly.
    doubts: Vec<String>,
    errors: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct PlayerWithPage {
    #[serde(flatten)]
    player: PlayerJson,
    page: String,
}

impl Args {
    /// The sides of `record` that are coached.
    fn sides_in(&self, record: &Record) -> Vec<Color> {
        match &self.player {
            Some(name) => Vec::from_iter(record.side_of(name)),
            None => Color::iter().filter(|&color| record.bare_name(color).is_some()).collect(),
        }
    }

    /// The games that have a side to coach, each only once however many files hold it.
    fn read_games(&self, failures: &mut Failures) -> Result<Vec<Game>> {
        let (mut games, mut seen, mut first_names) = (Vec::new(), HashSet::new(), None);
        for game in sources::games(&self.games).filter_map(|game| failures.note(game)) {
            first_names.get_or_insert_with(|| {
                Vec::from_iter(Color::iter().filter_map(|it| game.record.player(it)).map(excerpt))
            });
            if !self.sides_in(&game.record).is_empty()
                && seen.insert(sources::identity(&game.record))
            {
                games.push(game);
            }
            if games.len() > MAX_GAMES {
                bail!("more than the limit of {MAX_GAMES} games");
            }
        }
        match (&self.player, first_names) {
            (Some(name), Some(names)) if games.is_empty() => {
                bail!("--player: no game is {}'s; the first one names {names:?}", excerpt(name))
            }
            (None, Some(_)) if games.is_empty() => bail!("no game names its players"),
            _ => Ok(games),
        }
    }

    fn folder(&self) -> &Path {
        let first = self.games[0].as_path();
        self.out.as_deref().unwrap_or(if first.is_dir() {
            first
        } else {
            writing::folder_of(first)
        })
    }
}

/// Each game is stored as soon as it has been searched.
fn analyse(
    args: &Args,
    games: Vec<Game>,
    searches: &mut Searches,
    failures: &mut Failures,
) -> Result<Roster> {
    let bar =
        console::progress_bar(games.len(), args.output.language().pick("Games", "棋譜の解析"));
    let mut roster = Roster::default();
    for Game { record, path, .. } in games {
        let analysed = searches.analyse(&record).with_context(|| path.display().to_string());
        interrupt::check()?;
        if let Some(analysed) = bar.suspend(|| failures.note(analysed)) {
            let record = Arc::new(record);
            args.sides_in(&record)
                .into_iter()
                .for_each(|color| roster.add(&record, &analysed, color));
        }
        bar.inc(1);
    }
    Ok(roster)
}

pub fn run(args: &Args) -> Result<()> {
    let (language, folder, mut failures) =
        (args.output.language(), args.folder(), Failures::default());
    let games = args.read_games(&mut failures)?;
    if games.is_empty() {
        return failures.finish();
    }
    writing::try_folder(folder).with_context(|| folder.display().to_string())?;
    let mut searches = Searches::start(&args.options, &args.judge)?;
    let roster = analyse(args, games, &mut searches, &mut failures)?;
    let doubts = roster.doubts(language);
    let mut reports: Vec<Report> = roster.into_pupils().into_iter().map(Report::new).collect();
    let drilled = searches.add_drills(&mut reports, args.drills.into(), language);
    interrupt::check()?;
    failures.note(drilled);

    let mut pages =
        Pages { folder, namer: Namer::sparing(args.games.iter().map(PathBuf::as_path)), language };
    let judge = searches.judge();
    let written = reports
        .iter()
        .filter_map(|report| Some((report, failures.note(pages.write_player(report, &judge))?)));
    let players: Vec<_> = written.collect();
    let roster = if args.player.is_none() {
        failures.note(pages.write_roster(&players, &doubts))
    } else {
        None
    };
    let main_page = roster.as_ref().or(players.first().map(|(_, page)| page));

    if args.output.json {
        let player = |(report, page): &(&Report, PathBuf)| PlayerWithPage {
            player: PlayerJson::new(report, language),
            page: page.display().to_string(),
        };
        let roster = roster.as_ref().map(|path| path.display().to_string());
        let errors = failures.0.clone();
        console::print_json(&CoachJson {
            players: players.iter().map(player).collect(),
            roster,
            doubts,
            errors,
        })?;
    } else {
        let mut said = match &players[..] {
            [(report, _)] if args.player.is_some() => report.to_document(&judge, language),
            _ => Default::default(),
        };
        let lines = doubts.into_iter().chain(main_page.map(|path| path.display().to_string()));
        said.0.extend(lines.map(extensions::document::Block::Text));
        console::print_if_read(said.to_text())?;
    }
    if let Some(page) = main_page.filter(|_| args.open) {
        // The page is named above, so a machine without a browser has lost nothing.
        _ = opener::open_browser(Path::new(".").join(page));
    }
    failures.finish()
}
