//! `kansosen review`.

mod args;
mod inputs;
mod json;
mod player;
mod reviewer;
mod saved;
mod settings;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use extensions::Language;
use extensions::review::Digest;
use serde_json::value::{RawValue, to_raw_value};

use crate::console::print_if_read;
use crate::failures::{Failures, Reported, complain, warn_of};
use crate::namer::Namer;
use crate::sources::Game;
use crate::{interrupt, writing};
pub use args::Args;
use inputs::Inputs;
pub use json::BatchJson;
use json::{GameJson, PlayerPageJson};
use player::PlayerPage;
use reviewer::Reviewer;
use saved::Saved;

/// One run over some games.
struct Batch<'a> {
    args: &'a Args,
    language: Language,
    settings: String,
    namer: Namer,
    /// `None` until a game needs it, and again after a failure, so that a judge starts afresh.
    reviewer: Option<Reviewer>,
    player: Option<PlayerPage>,
    failures: Failures,
    finished: usize,
    first_page: Option<PathBuf>,
    /// Each game's [`GameJson`].
    listed: Vec<Box<RawValue>>,
}

fn beside(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

impl<'a> Batch<'a> {
    fn new(args: &'a Args, inputs: &Inputs) -> Result<Self> {
        let language = args.output.language();
        if let Some(name) = &args.player {
            player::ensure_has_game(name, inputs, language)?;
        }
        if let Some(out) = &args.out {
            std::fs::create_dir_all(out).with_context(|| out.display().to_string())?;
            writing::try_folder(out).with_context(|| out.display().to_string())?;
        }
        let mut namer = Namer::sparing(args.games.iter().map(PathBuf::as_path));
        let first = args.games.first().map(|path| if path.is_dir() { path } else { beside(path) });
        let home = args.out.as_deref().or(first).unwrap_or(Path::new(""));
        let player =
            args.player.as_ref().map(|name| PlayerPage::claim(&mut namer, home, name, language));
        if let Some(player) = &player {
            writing::try_output(&player.path)?;
        }
        Ok(Self {
            args,
            language,
            settings: settings::describe(args),
            namer,
            reviewer: None,
            player,
            failures: Failures::default(),
            finished: 0,
            first_page: None,
            listed: Vec::new(),
        })
    }

    /// Keeps `reviewer` for the next game, unless it fails.
    fn review(&mut self, reviewer: Reviewer, game: &Game, saved: &Saved) -> Result<Digest> {
        let reviewer = self.reviewer.insert(reviewer);
        writing::try_output(&saved.page)?;
        let review = reviewer.review(game).with_context(|| game.path.display().to_string());
        if review.is_err() {
            self.reviewer = None;
        }
        // A review that was cut short may look whole.
        interrupt::check()?;
        let review = review?;
        saved.write(&review, self.language)?;
        Ok(review.digest(self.language))
    }

    /// Fails only if no later game could be done either.
    fn take(&mut self, game: &Game) -> Result<()> {
        let warnings = warn_of(&game.record, &game.path);
        let folder = self.args.out.as_deref().unwrap_or(beside(&game.path));
        let viewpoint = self.player.as_ref().and_then(|player| player.side_in(&game.record));
        let saved = Saved::claim(&mut self.namer, folder, game, &self.settings, viewpoint);
        let mut digest = if self.args.again { None } else { saved.finished() };
        if digest.is_none() {
            let reviewer = match self.reviewer.take() {
                Some(reviewer) => reviewer,
                None => Reviewer::start(&self.args.options, &self.args.judge)?,
            };
            let reviewed = self.review(reviewer, game, &saved);
            if reviewed.is_err() {
                interrupt::check()?;
            }
            digest = self.failures.note(reviewed);
        }
        let Some(digest) = digest else { return Ok(()) };
        self.finished += 1;
        self.first_page.get_or_insert_with(|| saved.page.clone());
        if let Some(player) = &mut self.player {
            player.add(&game.record, &digest, &saved.page);
        }
        if self.args.output.json {
            self.listed.push(to_raw_value(&GameJson {
                review: &digest.json,
                source: game.path.display().to_string(),
                page: saved.page.display().to_string(),
                kif: saved.kif().display().to_string(),
                warnings,
            })?);
        }
        self.say(&format!("{}  {}", saved.page.display(), digest.outcome))
    }

    fn take_all(&mut self, inputs: &Inputs) -> Result<()> {
        for game in inputs.games() {
            interrupt::check()?;
            if let Some(game) = self.failures.note(game) {
                self.take(&game)?;
            }
        }
        Ok(())
    }

    /// A line for people.
    fn say(&self, line: &str) -> Result<()> {
        if self.args.output.json {
            Ok(())
        } else {
            print_if_read(line.replace(char::is_control, " "))
        }
    }

    /// Writes the player's page, and returns what the JSON says of it.
    fn finish_player(&mut self, mut player: PlayerPage) -> Result<PlayerPageJson> {
        let (path, left_out) = (player.path.clone(), std::mem::take(&mut player.not_counted));
        player.write(!self.failures.0.is_empty())?;
        for page in &left_out {
            self.say(&self.language.pick(
                format!("Not counted, as it does not name the player: {page}"),
                format!("対局者名が違うため、集計に入れていません：{page}"),
            ))?;
        }
        self.say(&path.display().to_string())?;
        let fields = PlayerPageJson { player: path.display().to_string(), not_counted: left_out };
        self.first_page = Some(path);
        Ok(fields)
    }

    fn finish(mut self) -> Result<()> {
        let mut player = None;
        if let Some(page) = self.player.take()
            && self.finished > 0
        {
            let written = self.finish_player(page);
            player = self.failures.note(written);
        }
        if self.args.output.json {
            let batch = BatchJson { games: self.listed, player, errors: self.failures.0.clone() };
            print_if_read(serde_json::to_string(&batch)?)?;
        }
        if let Some(page) = self.first_page
            && self.args.open
            && !interrupt::happened()
        {
            // The page is written and named above, so a machine without a browser has lost nothing.
            _ = opener::open_browser(Path::new(".").join(page));
        }
        self.failures.finish()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = Inputs::new(&args.games, args.clipboard, args.out.clone())?;
    let mut batch = Batch::new(args, &inputs)?;
    let ending = batch.take_all(&inputs);
    if batch.finished == 0 && !interrupt::happened() {
        ending?;
    } else {
        let kept = batch.finished;
        batch.failures.note(ending.map_err(|error| {
            anyhow!("{error:#}. Games finished: {kept}. Run it again to go on from there")
        }));
    }
    batch.finish()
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
