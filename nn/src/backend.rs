//! The one interface between the search and a device.

use shogi::{Move, Position};

use crate::Error;
use crate::board::Board;

/// A position to evaluate, and the moves whose logits are wanted. It suits any model.
#[derive(Clone)]
pub struct Query {
    pub(crate) board: Board,
    pub(crate) moves: Vec<Move>,
}

impl Query {
    /// Asks about `position` and its legal `moves`.
    pub fn new(position: &Position, moves: &[Move]) -> Self {
        Self { board: Board::new(position), moves: moves.to_vec() }
    }

    /// The positions of some arbitrary games, always the same, on which to try a backend.
    pub fn samples(count: usize) -> Vec<Self> {
        const GAME_PLIES: usize = 100;
        let mut position = Position::start();
        let sample = |index: usize| {
            if position.legal_moves().is_empty() || position.moves().len() == GAME_PLIES {
                position = Position::start();
            }
            let moves = position.legal_moves();
            let query = Self::new(&position, &moves);
            position.play(moves[index * 7919 % moves.len()]);
            query
        };
        (0..count).map(sample).collect()
    }

    /// The moves asked about.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}

/// The network's answer, for the side to move.
#[derive(Debug, Clone, PartialEq)]
pub struct Evaluation {
    /// The chance of winning, calibrated.
    pub value: f32,
    /// The chance that a short df-pn search proves a mate. `None` without a mate head.
    pub mate: Option<f32>,
    /// One logit for each move of the query.
    pub logits: Vec<f32>,
}

impl Evaluation {
    /// The softmax of the logits at `temperature`.
    pub fn priors(&self, temperature: f32) -> Vec<f32> {
        let top = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let mut priors: Vec<f32> =
            self.logits.iter().map(|logit| ((logit - top) / temperature).exp()).collect();
        let total: f32 = priors.iter().sum();
        priors.iter_mut().for_each(|prior| *prior /= total);
        priors
    }
}

/// Something that runs a network. Several threads may call it at once.
pub trait Backend: Send + Sync {
    /// One answer for each query, in order.
    ///
    /// # Errors
    /// The device failed, or the model's output makes no sense.
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, Error>;

    /// A short description for the user.
    fn name(&self) -> String;

    /// The most positions that are worth evaluating together on a CPU. A search chooses better
    /// with fewer.
    fn batch_size(&self) -> usize {
        8
    }

    /// Whether the work is done off the calling thread's core, so that another thread should
    /// collect the next batch meanwhile, and batches should be large.
    fn is_accelerator(&self) -> bool {
        false
    }
}
