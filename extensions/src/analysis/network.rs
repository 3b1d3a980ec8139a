//! The network as explanations use it: forwards on any backend, and backwards on our own.

use std::sync::Arc;

use engine::LoadedModel;
use nn::{Backend, Differentiator, Evaluation, Model, Query};
use once_cell::sync::OnceCell;
use shogi::{Move, Position};

use crate::Error;

/// What the network thinks of a position, with no search.
#[derive(Debug, Clone)]
pub(crate) struct Opinion {
    pub(crate) evaluation: Evaluation,
    /// The moves with their priors at temperature 1, likeliest first.
    pub(crate) priors: Vec<(Move, f32)>,
}

/// A model and the backend that runs it. Threads may share it.
pub struct Network {
    model: Model,
    backend: Arc<dyn Backend>,
    differentiator: OnceCell<Differentiator>,
}

impl From<&LoadedModel> for Network {
    fn from(loaded: &LoadedModel) -> Self {
        let (model, backend) = (loaded.model().clone(), loaded.backend().clone());
        Self { model, backend, differentiator: OnceCell::new() }
    }
}

impl Network {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn backend(&self) -> &dyn Backend {
        self.backend.as_ref()
    }

    /// The backward pass, which is compiled on first use.
    ///
    /// # Errors
    /// The native backend cannot run the model.
    pub fn differentiator(&self) -> Result<&Differentiator, nn::Error> {
        self.differentiator.get_or_try_init(|| Differentiator::new(&self.model))
    }

    /// The legal moves that a policy knows: all but the idle non-promotions.
    pub(crate) fn known_moves(position: &Position) -> Vec<Move> {
        let legal = position.legal_moves();
        legal.iter().copied().filter(|&mv| !position.is_idle_non_promotion(mv)).collect()
    }

    pub(crate) fn opinion(&self, position: &Position) -> Result<Opinion, Error> {
        let moves = Self::known_moves(position);
        let evaluation = self.backend.evaluate(&[Query::new(position, &moves)])?.remove(0);
        let mut priors: Vec<_> = moves.into_iter().zip(evaluation.priors(1.0)).collect();
        priors.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        Ok(Opinion { evaluation, priors })
    }
}
