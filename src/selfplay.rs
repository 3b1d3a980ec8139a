//! `kansosen selfplay`.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use engine::SelfPlay;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use shogi::Position;
use usi::Options;

use crate::analysts::Setup;
use crate::console::print;
use crate::flags::{OptionArgs, cores};
use crate::reading;

#[derive(clap::Args)]
pub struct Args {
    /// The hcpe3 file to write. It must not exist; each game is added as it ends
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games to play
    #[arg(long, default_value_t = 100)]
    games: u64,
    /// Start no game after this long
    #[arg(long)]
    minutes: Option<f64>,
    /// Playouts a move
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Start positions, one a line: SFEN, a USI position, or moves from the usual start
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Also write a sample of the searches' leaves here, as USI positions
    #[arg(long, value_name = "FILE")]
    leaves: Option<PathBuf>,
    /// The size of that sample, for each move
    #[arg(long, default_value_t = 8, value_name = "N")]
    leaves_per_move: usize,
    /// Games played at once [default: the cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    /// Makes the games repeatable
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    options: OptionArgs,
}

/// A new file that threads add whole games to. It does not exist until the first one is added,
/// so a run that fails before then leaves nothing in the way of the next.
struct GameFile<'a> {
    path: &'a Path,
    file: Mutex<Option<File>>,
}

impl<'a> GameFile<'a> {
    /// Fails now if the file could not be made later.
    fn new(path: &'a Path) -> Result<Self> {
        let tried = File::create_new(path).map(drop).and_then(|()| std::fs::remove_file(path));
        tried.with_context(|| path.display().to_string())?;
        Ok(Self { path, file: Mutex::new(None) })
    }

    fn add(&self, bytes: &[u8]) -> Result<()> {
        self.append(bytes).with_context(|| self.path.display().to_string())
    }

    /// Writes all of `bytes`, or none.
    fn append(&self, bytes: &[u8]) -> Result<()> {
        let mut slot = self.file.lock();
        let file = match &mut *slot {
            Some(file) => file,
            None => slot.insert(File::create_new(self.path)?),
        };
        let end = file.seek(SeekFrom::End(0))?;
        // Not `write_all`: after a short write, a limit on file size kills the process at the next.
        let written = file.write(bytes);
        if written.as_ref().is_ok_and(|&count| count == bytes.len()) {
            return Ok(());
        }
        file.set_len(end)?;
        if end == 0 {
            *slot = None;
            std::fs::remove_file(self.path)?;
        }
        written?;
        bail!("there is no room for another game")
    }
}

/// What the threads that play the games share.
struct Run<'a> {
    args: &'a Args,
    setup: Setup,
    /// Each is an argument of USI's `position`, to which more moves can be appended.
    openings: Vec<String>,
    games: GameFile<'a>,
    leaves: Option<GameFile<'a>>,
    seed: u64,
    started: Instant,
    next_game: AtomicU64,
    bar: ProgressBar,
}

impl Run<'_> {
    fn has_time_left(&self) -> bool {
        let seconds = self.started.elapsed().as_secs_f64();
        self.args.minutes.is_none_or(|minutes| seconds < 60.0 * minutes)
    }

    /// Plays games until there are enough, and returns how many positions they had.
    fn play(&self) -> Result<usize> {
        let args = self.args;
        let mut engine = self.setup.engine();
        let mut positions = 0;
        while self.has_time_left()
            && let number = self.next_game.fetch_add(1, Relaxed)
            && number < args.games
        {
            let mut rng = fastrand::Rng::with_seed(self.seed ^ (number << 32));
            let opening = &self.openings[rng.usize(..self.openings.len())];
            let start = Position::parse(opening)?;
            engine.clear();
            let sample = if self.leaves.is_some() { args.leaves_per_move } else { 0 };
            let game = SelfPlay::play(&mut engine, &start, args.nodes, sample, rng.u64(..))?;
            self.games
                .add(&game.to_hcpe3(&start).with_context(|| format!("the opening {opening}"))?)?;
            if let Some(leaves) = &self.leaves {
                let lines = game
                    .leaves
                    .iter()
                    .map(|moves| format!("{opening} {}\n", usi_moves(moves).join(" ")));
                leaves.add(lines.collect::<String>().as_bytes())?;
            }
            positions += game.turns.len();
            self.bar.inc(1);
        }
        Ok(positions)
    }
}

fn usi_moves(moves: &[shogi::Move]) -> Vec<String> {
    moves.iter().map(|mv| mv.to_usi()).collect()
}

/// Each game of a record file, as the argument of USI's `position`.
fn openings(path: &Path) -> Result<Vec<String>> {
    let text = |record: Result<shogi::record::Record>| {
        let record = record?;
        crate::failures::warn_of(&record, path);
        reading::refuse_foul(&record, path)?;
        Ok(format!("sfen {} moves {}", record.start().sfen(), usi_moves(&record.moves()).join(" ")))
    };
    reading::records(path).into_iter().map(text).collect()
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.leaves.as_ref() != Some(&args.out), "--out and --leaves name the same file");
    let options = args
        .options
        .applied_to(Options::default().without_mate_threads().with_hash_megabytes(64))?;
    let run = Run {
        args,
        setup: Setup::load(&options)?,
        openings: args.openings.as_deref().map_or(Ok(vec!["startpos moves".into()]), openings)?,
        games: GameFile::new(&args.out)?,
        leaves: args.leaves.as_deref().map(GameFile::new).transpose()?,
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..)),
        started: Instant::now(),
        next_game: AtomicU64::new(0),
        bar: ProgressBar::new(args.games),
    };
    // Once one player fails, the others start no more games.
    let play = || run.play().inspect_err(|_| run.next_game.store(args.games, Relaxed));
    let positions: Result<usize> = std::thread::scope(|scope| {
        let players: Vec<_> =
            (0..args.concurrency.map_or(cores(), usize::from)).map(|_| scope.spawn(play)).collect();
        players.into_iter().map(|player| player.join().expect("a game does not panic")).sum()
    });
    let games = run.bar.position();
    run.bar.finish_and_clear();
    print(format!("{}: {games} games, {} positions", args.out.display(), positions?))
}
