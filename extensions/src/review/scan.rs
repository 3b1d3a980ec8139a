//! Searching every position of a game once, and then longer where the win rate falls.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use shogi::record::Record;
use shogi::{Color, Move, Position};

use super::course::Course;
use super::loss::LossScale;
use crate::Error;
use crate::analysis::{Analyst, Assessment, Progress, Request, map_in_parallel};
use crate::commentary::{Threat, ThreatKind, find_mating_threat};

/// The longest game that is reviewed. The longest professional game had 420 moves.
const MAX_MOVES: usize = 2000;
/// An analyst searches so many positions in a row, and keeps its tree between them. With a fixed
/// number, the results do not depend on which thread gets which positions.
const POSITIONS_IN_A_ROW: usize = 8;
/// See [`SecondLooks::WhileTimeLasts`].
const TIME_PER_MOVE: Duration = Duration::from_millis(240);
/// All second looks together take at most this many times the first pass's playouts.
const MAX_EFFORT_PER_POSITION: u64 = 4;
/// A shorter game gets as much for its second looks as one of this length.
const MIN_POSITIONS_COUNTED: usize = 30;
/// The last position gets this many times the first pass's playouts, since a resignation is judged by it.
const EFFORT_OF_LAST_POSITION: u64 = 3;
/// The first pass's part of the progress.
const FIRST_PASS_SHARE: f32 = 0.4;

/// One round of second looks: the positions before and after each move that loses `min_loss` are
/// searched again, with `effort` times the first pass's playouts.
struct Round {
    min_loss: f32,
    effort: u64,
}

/// A changed score can reveal a fall at the next move, so each effort has several rounds.
const ROUNDS: [Round; 5] = [
    Round { min_loss: 0.04, effort: 3 },
    Round { min_loss: 0.05, effort: 3 },
    Round { min_loss: 0.12, effort: 10 },
    Round { min_loss: 0.12, effort: 10 },
    Round { min_loss: 0.07, effort: 10 },
];

/// Whether the positions around a fall of the win rate are searched again, for longer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SecondLooks {
    /// Every position gets the same search, from an empty tree, as `explain` would give it.
    None,
    /// Until about a quarter of a second has been spent for each move of the game.
    WhileTimeLasts,
    /// However long they take.
    All,
}

/// What is known about one position of a game.
pub struct SearchedPosition {
    /// Its score and lines.
    pub assessment: Assessment,
    /// How many times the first pass's playouts it has had.
    effort: u64,
    pub(super) mating_threat: Option<Threat>,
}

impl SearchedPosition {
    /// Looks for mates, and searches with `effort` times the request's playouts.
    fn search(
        analyst: &mut dyn Analyst,
        position: &Position,
        effort: u64,
        request: Request,
    ) -> Result<Self, Error> {
        let request = request.with_playouts(request.playouts() * effort);
        let mating_threat = find_mating_threat(analyst.prover(), position, request);
        let mut assessment = analyst.assess(position, request)?;
        if let Some(threat) = &mating_threat {
            threat.put_mate_first(position, &mut assessment);
        }
        Ok(Self { assessment, effort, mating_threat })
    }

    /// The side that is proved to mate.
    pub(super) fn mating_side(&self) -> Option<Color> {
        let threat = self.mating_threat.as_ref()?;
        (threat.kind == ThreatKind::Mate).then_some(threat.by)
    }
}

/// A game's main line. Position `index` is the one before move `index`, both counted from 0.
pub(super) struct MainLine {
    start: Position,
    pub(super) moves: Vec<Move>,
    is_handicap: bool,
}

impl MainLine {
    pub(super) fn of(record: &Record) -> Result<Self, Error> {
        let moves = record.moves();
        if moves.len() > MAX_MOVES {
            return Err(Error::Input(format!(
                "longer than the limit of {MAX_MOVES} moves for a review"
            )));
        }
        Ok(Self { start: record.start(), moves, is_handicap: record.has_handicap_sides() })
    }

    pub(super) fn position(&self, index: usize) -> Position {
        self.start.after_line(&self.moves[..index])
    }

    pub(super) fn mover(&self, index: usize) -> Color {
        if index.is_multiple_of(2) { self.start.turn() } else { !self.start.turn() }
    }
}

/// Every position of a game, the last included, and the scale that the first one sets.
pub(super) struct Scan {
    pub(super) positions: Vec<SearchedPosition>,
    pub(super) scale: LossScale,
}

impl Scan {
    pub(super) fn of(
        analysts: &mut [Box<dyn Analyst>],
        game: &MainLine,
        second_looks: SecondLooks,
        request: Request,
    ) -> Result<Self, Error> {
        let deadline = (second_looks == SecondLooks::WhileTimeLasts)
            .then(|| Instant::now() + TIME_PER_MOVE * game.moves.len() as u32);
        let positions =
            first_pass(analysts, game, second_looks, request.for_stage(0.0..FIRST_PASS_SHARE))?;
        let scale = if game.is_handicap {
            LossScale::of_handicap(game.mover(0), positions[0].assessment.score)
        } else {
            LossScale::default()
        };
        let mut scan = Self { positions, scale };
        if second_looks != SecondLooks::None {
            scan.look_again(analysts, game, deadline, request.for_stage(FIRST_PASS_SHARE..1.0))?;
        }
        Ok(scan)
    }

    pub(super) fn course(&self, game: &MainLine) -> Course {
        let rates = (self.positions.iter().enumerate())
            .map(|(index, searched)| searched.assessment.win_rate().for_black(game.mover(index)));
        Course { first_mover: game.mover(0), rates: rates.collect() }
    }

    /// The positions that `round` searches, those around the greatest losses first.
    fn positions_for(&self, round: &Round, game: &MainLine) -> Vec<usize> {
        let rate = |index: usize| self.positions[index].assessment.win_rate();
        let loss = |index: usize| {
            self.scale.loss(game.mover(index), rate(index), rate(index + 1).for_opponent())
        };
        let mut moves: Vec<usize> =
            (0..game.moves.len()).filter(|&index| loss(index) >= round.min_loss).collect();
        moves.sort_by(|&a, &b| loss(b).total_cmp(&loss(a)));
        let can_change = |position: &SearchedPosition| {
            position.effort < round.effort && !position.assessment.score.is_proved()
        };
        let mut seen = BTreeSet::new();
        moves
            .into_iter()
            .flat_map(|index| [index + 1, index])
            .filter(|&index| can_change(&self.positions[index]) && seen.insert(index))
            .collect()
    }

    /// No search is begun after `deadline`.
    fn look_again(
        &mut self,
        analysts: &mut [Box<dyn Analyst>],
        game: &MainLine,
        deadline: Option<Instant>,
        request: Request,
    ) -> Result<(), Error> {
        let mut effort_left =
            MAX_EFFORT_PER_POSITION * self.positions.len().max(MIN_POSITIONS_COUNTED) as u64;
        for (number, round) in ROUNDS.iter().enumerate() {
            let mut indices = self.positions_for(round, game);
            indices.truncate((effort_left / round.effort) as usize);
            effort_left -= round.effort * indices.len() as u64;

            let share = |rounds: usize| rounds as f32 / ROUNDS.len() as f32;
            let progress =
                Progress::new(request.for_stage(share(number)..share(number + 1)), indices.len());
            let longer = request.with_playouts(request.playouts() * round.effort);
            let assessments = map_in_parallel(analysts, &indices, |analyst, &index| {
                progress.step();
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return Ok(None);
                }
                analyst.forget();
                analyst.assess(&game.position(index), longer).map(Some)
            })?;
            for (index, assessment) in indices.into_iter().zip(assessments) {
                if let Some(assessment) = assessment {
                    self.positions[index].assessment = assessment;
                    self.positions[index].effort = round.effort;
                }
            }
        }
        Ok(())
    }
}

fn first_pass(
    analysts: &mut [Box<dyn Analyst>],
    game: &MainLine,
    second_looks: SecondLooks,
    request: Request,
) -> Result<Vec<SearchedPosition>, Error> {
    let is_uniform = second_looks == SecondLooks::None;
    let in_a_row = if is_uniform { 1 } else { POSITIONS_IN_A_ROW };
    let indices = Vec::from_iter(0..=game.moves.len());
    let progress = Progress::new(request, indices.len());
    let rows =
        map_in_parallel(analysts, &Vec::from_iter(indices.chunks(in_a_row)), |analyst, row| {
            analyst.forget();
            let mut searched = Vec::new();
            for &index in *row {
                let is_last = index == game.moves.len();
                let effort = if is_last && !is_uniform { EFFORT_OF_LAST_POSITION } else { 1 };
                searched.push(SearchedPosition::search(
                    analyst,
                    &game.position(index),
                    effort,
                    request,
                )?);
                progress.step();
            }
            Ok(searched)
        })?;
    Ok(rows.into_iter().flatten().collect())
}
