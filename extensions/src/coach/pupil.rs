//! One player's games, move by move.

use std::collections::BTreeMap;
use std::sync::Arc;

use shogi::record::Record;
use shogi::{Color, Move};

use super::analysed::AnalysedGame;
use super::habits::{Choice, Signs};
use super::peers::Band;
use super::situations::{GameSituations, Situation};
use crate::concepts::formation::Formation;

/// A player, with their games in the order of play.
pub struct Pupil {
    /// Without rank or title.
    pub(super) name: String,
    /// Each way in which the records write it, with its number of games.
    pub(super) spellings: BTreeMap<String, usize>,
    pub(super) games: Vec<PlayedGame>,
}

/// One side of one game.
pub(super) struct PlayedGame {
    pub record: Arc<Record>,
    pub color: Color,
    pub formation: Formation,
    /// The moves at which there was something to lose.
    pub turns: Vec<Turn>,
}

pub(super) struct Turn {
    /// Its index among the game's moves.
    pub index: usize,
    /// The key of the position before it.
    pub key: u64,
    pub loss: f32,
    pub is_mistake: bool,
    pub signs: Signs,
    pub situations: Vec<Situation>,
}

impl PlayedGame {
    pub(super) fn new(record: Arc<Record>, analysed: &AnalysedGame, color: Color) -> Self {
        let (mut position, moves) = (record.start(), record.moves());
        let opening_length = analysed.moves.iter().take_while(|mv| mv.phase == 0).count();
        let formation = Formation::of_game(&record, opening_length);
        let situations = GameSituations::new(&record, analysed, &formation, color);
        let mut turns = Vec::new();
        for (index, (&played, analysed)) in moves.iter().zip(&analysed.moves).enumerate() {
            if position.turn() == color && analysed.is_at_stake() {
                let best = Move::from_usi(&analysed.best).filter(|&best| position.is_legal(best));
                let choice =
                    Choice { position: &position, played, best: best.unwrap_or(played), analysed };
                turns.push(Turn {
                    index,
                    key: position.key(),
                    loss: analysed.loss,
                    is_mistake: analysed.is_mistake(),
                    signs: Signs::of(&choice),
                    situations: situations.at(index, &choice),
                });
            }
            position.play(played);
        }
        Self { record, color, formation, turns }
    }

    /// The numbers in its date, so that 2026/9/1 comes before 2026/10/1. Empty if it has none.
    pub(super) fn date(&self) -> Vec<u32> {
        let date = self.record.date().unwrap_or("");
        date.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
    }

    pub(super) fn mistakes(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(|turn| turn.is_mistake)
    }
}

/// How many of `games` were won, and how many lost.
pub(super) fn wins_and_losses<'a>(games: impl IntoIterator<Item = &'a PlayedGame>) -> [usize; 2] {
    let mut counts = [0; 2];
    for game in games {
        if let Some(winner) = game.record.winner() {
            counts[usize::from(winner != game.color)] += 1;
        }
    }
    counts
}

impl Pupil {
    /// Without rank or title.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many games they have.
    pub fn game_count(&self) -> usize {
        self.games.len()
    }

    /// By the latest game that gives a rank or a rating.
    pub(super) fn stated_band(&self) -> Option<Band> {
        self.games.iter().rev().find_map(|game| Band::stated(&game.record, game.color))
    }
}
