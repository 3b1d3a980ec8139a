//! Judging every move: a look at each position, then longer looks where the win rate falls.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use engine::{Line, Score};
use mate::Verdict as Proof;
use shogi::record::Record;
use shogi::{Color, Move, Position};

use super::{Balance, MAX_MOVES, MateSlip, Verdict};
use crate::desk::line_through;
use crate::explain::{Threat, ThreatKind};
use crate::parallel::share_out;
use crate::{Assessment, Desk, Error, Phase};

/// Positions that one desk looks at in a row, keeping its tree. A fixed number makes reviews repeatable.
const STRETCH: usize = 8;
/// Each round searches the positions around every fall of at least so much, so many times longer
/// than at first. A new value can make a neighbour suspect, so lengths repeat.
const ROUNDS: [(f32, u64); 5] = [(0.04, 3), (0.05, 3), (0.12, 10), (0.12, 10), (0.07, 10)];
/// The rounds together take at most this many times the first pass's playouts.
const MOST_EFFORT: u64 = 4;

/// What is known about one position.
pub(super) struct Look {
    pub assessment: Assessment,
    /// How many times the usual playouts it has had.
    effort: u64,
    pub threat: Option<Threat>,
}

impl Look {
    pub(super) fn as_reply_to(&self, mv: Move) -> Line {
        line_through(mv, &self.assessment)
    }

    fn mate(&self) -> Option<&Threat> {
        self.threat.as_ref().filter(|threat| threat.kind == ThreatKind::Mate)
    }
}

pub(super) struct Counter(AtomicUsize, usize);

impl Counter {
    pub(super) fn new(total: usize) -> Self {
        Self(AtomicUsize::new(0), total)
    }

    /// Counts one, and returns the share done.
    pub(super) fn step(&self) -> f32 {
        (self.0.fetch_add(1, Relaxed) + 1) as f32 / self.1 as f32
    }
}

/// A look at each position, whose score is final, and a verdict on each move.
pub(super) struct Judged {
    pub balance: Balance,
    pub looks: Vec<Look>,
    pub verdicts: Vec<Verdict>,
}

/// Whether the positions around a fall are searched longer than the others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SecondLooks {
    /// Every position gets the same search, from an empty tree, as `explain` would give it.
    None,
    /// None is begun after this.
    Until(Instant),
    All,
}

pub(super) struct Scan<'a> {
    start: Position,
    is_handicap: bool,
    moves: Vec<Move>,
    nodes: u64,
    second_looks: SecondLooks,
    progress: &'a (dyn Fn(f32) + Sync),
}

impl<'a> Scan<'a> {
    pub(super) fn new(
        record: &Record,
        nodes: u64,
        second_looks: SecondLooks,
        progress: &'a (dyn Fn(f32) + Sync),
    ) -> Result<Self, Error> {
        let moves = record.moves();
        if moves.len() > MAX_MOVES {
            return Err(Error::Input(format!(
                "longer than the limit of {MAX_MOVES} moves for a review"
            )));
        }
        Ok(Self {
            start: record.start(),
            is_handicap: record.has_handicap_sides(),
            moves,
            nodes,
            second_looks,
            progress,
        })
    }

    fn position(&self, index: usize) -> Position {
        self.start.after_line(&self.moves[..index])
    }

    fn mover(&self, index: usize) -> Color {
        if index.is_multiple_of(2) { self.start.turn() } else { !self.start.turn() }
    }

    fn first_pass(&self, desks: &mut [Desk]) -> Result<Vec<Look>, Error> {
        let indices: Vec<usize> = (0..=self.moves.len()).collect();
        let stretch = if self.second_looks == SecondLooks::None { 1 } else { STRETCH };
        let (stretches, counter): (Vec<_>, _) =
            (indices.chunks(stretch).collect(), Counter::new(indices.len()));
        let looks = share_out(desks, &stretches, |desk, stretch| {
            desk.clear();
            let look = |&index: &usize| {
                let position = self.position(index);
                let threat = desk.mating_threat(&position, self.nodes);
                let mut assessment = desk.assess(&position, self.nodes)?;
                threat.iter().for_each(|threat| threat.overrule(&position, &mut assessment));
                (self.progress)(0.4 * counter.step());
                Ok(Look { assessment, effort: 1, threat })
            };
            stretch.iter().map(look).collect::<Result<Vec<_>, Error>>()
        })?;
        Ok(looks.into_iter().flatten().collect())
    }

    /// The positions to search longer, those around the greatest falls first.
    fn suspects(&self, looks: &[Look], balance: Balance, least: f32, effort: u64) -> Vec<usize> {
        let rate = |index: usize| looks[index].assessment.score.win_rate().get();
        let mut falls: Vec<(f32, usize)> = (0..self.moves.len())
            .map(|index| {
                (balance.loss(self.mover(index), rate(index), 1.0 - rate(index + 1)), index)
            })
            .collect();
        falls.retain(|(fall, _)| *fall >= least);
        falls.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = BTreeSet::new();
        let is_open = |look: &Look| {
            look.effort < effort && matches!(look.assessment.score, Score::WinRate(_))
        };
        falls
            .into_iter()
            .flat_map(|(_, index)| [index + 1, index])
            .filter(|&index| is_open(&looks[index]) && seen.insert(index))
            .collect()
    }

    fn look_again(
        &self,
        desks: &mut [Desk],
        looks: &mut [Look],
        balance: Balance,
    ) -> Result<(), Error> {
        let mut allowance = MOST_EFFORT * looks.len().max(30) as u64;
        for (round, (least, effort)) in ROUNDS.into_iter().enumerate() {
            let mut suspects = self.suspects(looks, balance, least, effort);
            suspects.truncate((allowance / effort) as usize);
            allowance -= effort * suspects.len() as u64;
            let counter = Counter::new(suspects.len());
            let found = share_out(desks, &suspects, |desk, &index| {
                (self.progress)(0.4 + 0.6 * (round as f32 + counter.step()) / ROUNDS.len() as f32);
                desk.clear();
                let has_time =
                    !matches!(self.second_looks, SecondLooks::Until(end) if Instant::now() >= end);
                has_time
                    .then(|| desk.assess(&self.position(index), self.nodes * effort))
                    .transpose()
            })?;
            for (index, assessment) in suspects.into_iter().zip(found) {
                if let Some(assessment) = assessment {
                    (looks[index].assessment, looks[index].effort) = (assessment, effort);
                }
            }
        }
        Ok(())
    }

    /// A mate that the move with this index let go, or let happen.
    fn slip(
        &self,
        desk: &mut Desk,
        position: &Position,
        index: usize,
        looks: &[Look],
        better: &Line,
    ) -> Option<MateSlip> {
        let nodes = desk.solver_share(self.nodes);
        let mates = |look: &Look, side| look.mate().is_some_and(|mate| mate.by == side);
        let (mover, after) = (position.turn(), position.after(self.moves[index]));
        if mates(&looks[index], mover) {
            let escapes =
                |desk: &mut Desk, &mv: &Move| desk.prove(&after.after(mv), nodes) == Proof::NoMate;
            let is_gone =
                !after.in_check() || after.legal_moves().iter().any(|mv| escapes(desk, mv));
            return is_gone.then_some(MateSlip::Missed);
        }
        // A lost game has to end somehow.
        let could_hold = better.score.win_rate().get() >= 0.1 && mates(&looks[index + 1], !mover);
        (could_hold
            && !matches!(desk.prove(&position.after(better.moves[0]), nodes), Proof::Mate(_)))
        .then_some(MateSlip::Allowed)
    }

    pub(super) fn judge(&self, desks: &mut [Desk]) -> Result<Judged, Error> {
        let mut looks = self.first_pass(desks)?;
        let balance = if self.is_handicap {
            Balance::of_handicap(self.start.turn(), looks[0].assessment.score)
        } else {
            Balance::default()
        };
        if self.second_looks != SecondLooks::None {
            self.look_again(desks, &mut looks, balance)?;
        }
        let mut position = self.position(self.moves.len());
        let mut verdicts = Vec::with_capacity(self.moves.len());
        // Backwards, since a position is worth at least what the move played from it proved to be.
        for (index, &mv) in self.moves.iter().enumerate().rev() {
            position.undo();
            let played = looks[index + 1].as_reply_to(mv);
            let first =
                looks[index].assessment.lines.first().filter(|first| first.moves[0] != mv).cloned();
            let slip = first
                .as_ref()
                .and_then(|first| self.slip(&mut desks[0], &position, index, &looks, first));
            let better = first.filter(|first| {
                first.score.win_rate().get() > played.score.win_rate().get() || slip.is_some()
            });
            let loss = better.as_ref().map_or(0.0, |better| {
                balance.loss(
                    position.turn(),
                    better.score.win_rate().get(),
                    played.score.win_rate().get(),
                )
            });
            let assessment = &mut looks[index].assessment;
            let is_proved =
                matches!(assessment.score, Score::Win(_)) || assessment.lines.is_empty();
            if better.is_none() && !is_proved {
                assessment.prefer(played);
            }
            let phase = Phase::of(&position);
            verdicts.push(Verdict { mv, phase, loss, better, slip, explanation: None, quiz: None });
        }
        verdicts.reverse();
        // A game does not go back to its opening because a trade has emptied the hands.
        (1..verdicts.len()).for_each(|index| {
            verdicts[index].phase = verdicts[index].phase.max(verdicts[index - 1].phase)
        });
        Ok(Judged { balance, looks, verdicts })
    }
}
