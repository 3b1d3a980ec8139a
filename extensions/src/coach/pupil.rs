//! One player's games, move by move.

use std::collections::BTreeMap;
use std::sync::Arc;

use shogi::record::Record;
use shogi::{Color, Move};

use super::analysed::AnalysedGame;
use super::habits::{Choice, HABITS, Signs};
use super::peers::Band;
use super::situations::{GameSituations, Situation};
use crate::concepts::formation::Formation;

/// Mistakes that are closer than so many moves are mostly one oversight.
pub(super) const MIN_MOVES_BETWEEN_OVERSIGHTS: usize = 7;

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

/// A mate or a threat that is overlooked for several moves running is one mistake, at one chance.
fn count_each_oversight_once(turns: &mut [Turn]) {
    let mut last_made = [None; HABITS.len()];
    for Turn { index, signs, .. } in turns {
        let Some(kind) = signs.made else { continue };
        let last = last_made[kind].replace(*index);
        if last.is_some_and(|last| *index - last < MIN_MOVES_BETWEEN_OVERSIGHTS) {
            *signs = Signs::default();
        }
    }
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
        count_each_oversight_once(&mut turns);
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

#[test]
fn an_oversight_that_goes_on_is_counted_once() {
    let mut turns = [(10, 0), (12, 0), (14, 1), (18, 0), (30, 0)].map(|(index, kind)| Turn {
        index,
        key: 0,
        loss: 0.3,
        is_mistake: true,
        signs: Signs { chances: [true; HABITS.len()], made: Some(kind) },
        situations: Vec::new(),
    });
    count_each_oversight_once(&mut turns);
    assert_eq!(turns.map(|turn| turn.signs.made), [Some(0), None, Some(1), None, Some(0)]);
}
