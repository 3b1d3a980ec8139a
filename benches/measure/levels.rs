//! The levels: fitting their taste, how often they play a person's move, and games between them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use engine::{Control, Decision, Level, LevelPlayer, Limits, Opening, Player};
use shogi::{Color, Move, Position, Repetition};

use crate::beginner::beginners_move;

/// A longer game is a draw.
const MAX_MOVES: u32 = 320;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print weights/levels.json, fitted to the odd-numbered games
    Fit(Sample),
    /// How often each level plays the person's move, in the even-numbered games
    Agree(Sample),
    /// Each level against the one below it, and level 1 against a scripted beginner
    Ladder {
        /// Games for each pair
        #[arg(long, default_value_t = 200)]
        games: u64,
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

#[derive(clap::Args)]
pub struct Sample {
    /// Uncompressed files of amateurs' games
    files: Vec<PathBuf>,
    /// How many moves are drawn from them
    #[arg(long, default_value_t = 20_000)]
    moves: usize,
}

impl Sample {
    /// Moves past the opening's first 20, from every other game, starting with game `first`.
    fn moves(&self, first: usize) -> Result<Vec<(Position, Move)>> {
        let mut games = Vec::new();
        for path in &self.files {
            let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
            games.extend(shogi::record::read(&bytes).into_iter().skip(first).step_by(2).flatten());
        }
        let mut places: Vec<_> = games
            .iter()
            .flat_map(|game| (20..game.moves().len()).map(move |ply| (game, ply)))
            .collect();
        fastrand::Rng::with_seed(1).shuffle(&mut places);
        let example = |(game, ply): (&shogi::record::Record, usize)| {
            let moves = game.moves();
            (game.start().after_line(&moves[..ply]), moves[ply])
        };
        Ok(places.into_iter().take(self.moves).map(example).collect())
    }
}

fn levels() -> impl Iterator<Item = Level> {
    (1..).map_while(Level::new)
}

fn decide(player: &mut LevelPlayer, position: &Position) -> Result<Decision> {
    Ok(player.think(position, &Limits::default(), &Control::new(), &mut |_| {})?.decision())
}

/// The winner of a game from the start, in which `choose` plays both sides.
fn winner(mut choose: impl FnMut(&Position) -> Result<Decision>) -> Result<Option<Color>> {
    let mut position = Position::start();
    while position.move_number() <= MAX_MOVES {
        let turn = position.turn();
        match position.fourfold_repetition() {
            Some(Repetition::Draw) => break,
            Some(Repetition::Win) => return Ok(Some(turn)),
            Some(Repetition::Loss) => return Ok(Some(!turn)),
            None => {}
        }
        match choose(&position)? {
            Decision::Play(mv) => position.play(mv),
            Decision::Declare => return Ok(Some(turn)),
            Decision::Resign => return Ok(Some(!turn)),
        }
    }
    Ok(None)
}

/// Prints how `level` does against the one below it.
fn play_match(level: Level, games: u64, seed: u64) -> Result<()> {
    let player = |level, seed| LevelPlayer::with_seed(level, Opening::Any, seed);
    let mut upper = player(level, seed)?;
    let mut lower = Level::new(level.number() - 1).map(|it| player(it, !seed)).transpose()?;
    let mut rng = fastrand::Rng::with_seed(seed);
    let [mut won, mut lost, mut drawn] = [0; 3];
    for game in 0..games {
        let side = if game % 2 == 0 { Color::Black } else { Color::White };
        upper.new_game();
        lower.iter_mut().for_each(Player::new_game);
        let result = winner(|position| match &mut lower {
            _ if position.turn() == side => decide(&mut upper, position),
            Some(lower) => decide(lower, position),
            None => Ok(beginners_move(position, &mut rng).map_or(Decision::Resign, Decision::Play)),
        })?;
        match result {
            Some(color) if color == side => won += 1,
            Some(_) => lost += 1,
            None => drawn += 1,
        }
    }
    let opponent = lower.map_or("the beginner".into(), |lower| lower.name());
    println!("{} against {opponent}: {won}-{lost}-{drawn}", upper.name());
    Ok(())
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Fit(sample) => println!("{}", engine::fit_levels(&sample.moves(0)?)?),
        Command::Agree(sample) => {
            let moves = sample.moves(1)?;
            for level in levels() {
                let mut player = LevelPlayer::with_seed(level, Opening::Any, 1)?;
                let mut same = 0;
                for (position, mv) in &moves {
                    player.new_game();
                    same += u32::from(decide(&mut player, position)? == Decision::Play(*mv));
                }
                println!("{}: {same} of {}", player.name(), moves.len());
            }
        }
        Command::Ladder { games, seed } => {
            levels().try_for_each(|level| play_match(level, *games, *seed))?;
        }
    }
    Ok(())
}
