//! `kansosen review`.

mod inputs;
mod player;
mod saved;
mod settings;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use extensions::review::{Digest, Review};
use extensions::{Desk, Language};
use serde_json::{Value, json};

use crate::console::{print_if_read, share_bar};
use crate::failures::{Failures, Reported, complain, warn_about};
use crate::flags::{JudgeArgs, OptionArgs, OutputArgs};
use crate::namer::Namer;
use crate::sources::Game;
use crate::{files, interrupt};
use inputs::Inputs;
use player::PlayerPage;
use saved::Saved;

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
    /// Also review the games that an earlier run has finished with the same settings
    #[arg(long)]
    again: bool,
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

/// One run over some games.
struct Batch<'a> {
    args: &'a Args,
    language: Language,
    settings: String,
    namer: Namer,
    /// Empty until a game needs them, and again after a failure, so that a judge starts afresh.
    desks: Vec<Desk>,
    player: Option<PlayerPage>,
    failures: Failures,
    finished: usize,
    first_page: Option<PathBuf>,
    /// Each game's JSON, as text, which is far smaller.
    listed: Vec<String>,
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
            files::try_folder(out).with_context(|| out.display().to_string())?;
        }
        let mut namer = Namer::sparing(args.games.iter().map(PathBuf::as_path));
        let first = args.games.first().map(|path| if path.is_dir() { path } else { beside(path) });
        let home = args.out.as_deref().or(first).unwrap_or(Path::new(""));
        let player =
            args.player.as_ref().map(|name| PlayerPage::claim(&mut namer, home, name, language));
        player.iter().try_for_each(|player| files::try_output(&player.path))?;
        Ok(Self {
            args,
            language,
            settings: settings::describe(args),
            namer,
            desks: Vec::new(),
            player,
            failures: Failures::default(),
            finished: 0,
            first_page: None,
            listed: Vec::new(),
        })
    }

    fn seat_desks(&mut self) -> Result<()> {
        if self.desks.is_empty() {
            self.desks = self.args.judge.desks(&self.args.options)?;
            self.desks.iter_mut().for_each(|desk| desk.set_control(interrupt::control().clone()));
        }
        // Only now, so that Ctrl-C ends the wait for a judge that is slow to start.
        interrupt::watch()
    }

    fn review(&mut self, game: &Game, saved: &Saved) -> Result<Digest> {
        files::try_output(&saved.page)?;
        let (record, progress) = (game.record.clone(), share_bar(&game.name));
        let review = Review::new(&mut self.desks, record, self.args.judge.nodes, &progress)
            .inspect_err(|_| self.desks.clear())
            .with_context(|| game.path.display().to_string());
        // A review that was cut short may look whole.
        interrupt::check()?;
        let review = review?;
        saved.write(&review, self.language)?;
        Ok(review.digest(self.language))
    }

    /// Fails only if no later game could be done either.
    fn take(&mut self, game: &Game) -> Result<()> {
        let warnings = warn_about(game);
        let folder = self.args.out.as_deref().unwrap_or(beside(&game.path));
        let saved = Saved::claim(&mut self.namer, folder, game, &self.settings);
        let mut digest = if self.args.again { None } else { saved.finished() };
        if digest.is_none() {
            self.seat_desks()?;
            let reviewed = self.review(game, &saved);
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
            let mut fields = digest.to_json();
            for (name, path) in
                [("source", &*game.path), ("page", &saved.page), ("kif", saved.kif())]
            {
                fields[name] = path.display().to_string().into();
            }
            if !warnings.is_empty() {
                fields["warnings"] = warnings.into();
            }
            self.listed.push(fields.to_string());
        }
        self.say(&format!("{}  {}", saved.page.display(), digest.outcome()))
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

    /// Writes the player's page, and returns the JSON fields about it.
    fn finish_player(&mut self, mut player: PlayerPage) -> Result<Value> {
        let (path, left_out) = (player.path.clone(), std::mem::take(&mut player.not_counted));
        player.write(!self.failures.0.is_empty())?;
        for page in &left_out {
            self.say(&self.language.pick(
                format!("Not counted, as it does not name the player: {page}"),
                format!("対局者名が違うため、集計に入れていません：{page}"),
            ))?;
        }
        self.say(&path.display().to_string())?;
        let fields = json!({ "player": path.display().to_string(), "not_counted": left_out });
        self.first_page = Some(path);
        Ok(fields)
    }

    fn finish(mut self) -> Result<()> {
        let mut rest = json!({});
        if let Some(player) = self.player.take()
            && self.finished > 0
        {
            let fields = self.finish_player(player);
            rest = self.failures.note(fields).unwrap_or(rest);
        }
        if self.args.output.json {
            rest["errors"] = json!(self.failures.0);
            let rest = rest.to_string();
            let (games, rest) = (self.listed.join(","), rest.trim_start_matches('{'));
            print_if_read(format_args!(r#"{{"games":[{games}],{rest}"#))?;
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
