//! The network as explanations use it: forwards on any backend, and backwards on our own.

use std::sync::Arc;

use nn::{Backend, Differentiator, Evaluation, Model, Query};
use once_cell::sync::OnceCell;
use shogi::{Move, Position};

use crate::{Error, mention};

/// One evaluation, and the moves with their priors at temperature 1, likeliest first.
pub(crate) type Opinion = (Evaluation, Vec<(Move, f32)>);

/// A model and the backend that runs it.
pub struct Network {
    model: Model,
    backend: Arc<dyn Backend>,
    differentiator: OnceCell<Differentiator>,
    mentions: mention::Models,
}

impl Network {
    /// `backend` must run `model`.
    pub fn new(model: Model, backend: Arc<dyn Backend>) -> Self {
        let mentions = mention::Models::of(model.profile());
        Self { model, backend, differentiator: OnceCell::new(), mentions }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// How many of the embedded network's evaluations take as long as one of these.
    pub(crate) fn cost(&self) -> f32 {
        if self.backend.is_accelerator() { 1.0 } else { self.model.cost() }
    }

    /// Which moves a commentator would name, as fitted for this model.
    pub(crate) fn mentions(&self) -> &mention::Models {
        &self.mentions
    }

    /// The backend.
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
        priors.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok((evaluation, priors))
    }
}
