//! A position's moves as the models see them.

use engine::{Line, WinRate};
use shogi::{Move, Position, attacks};

use super::models::{Features, Models};
use crate::analysis::Assessment;
use crate::concepts::Phase;
use crate::concepts::material::{is_recapture, origin};

/// Moves further down the search's order are never predicted.
const MAX_CANDIDATES: usize = 12;
/// A greater loss of win rate counts as this, and so does a move that was not searched.
const MAX_LOSS: f32 = 0.3;

/// The moves of a position, as our search ranks them.
pub(crate) struct Candidates<'a> {
    /// After the pass, if there is one.
    pub(crate) position: &'a Position,
    pub(crate) assessment: &'a Assessment,
    /// With a pass: the win rate that the side now to move had before it.
    pub(crate) before_pass: Option<WinRate>,
}

impl Candidates<'_> {
    /// Whether `mv` moves the piece that was played last, or goes where that piece now reaches.
    fn follows_last_move(&self, mv: Move) -> bool {
        let Some(last) = self.position.moves().rev().take(2).flatten().next() else { return false };
        let reaches =
            |piece| attacks(piece, last.to_sq(), self.position.occupied()).test(mv.to_sq());
        origin(mv) == Some(last.to_sq())
            || self.position.piece_on(last.to_sq()).is_some_and(reaches)
    }

    /// In the order of `FEATURE_NAMES`.
    fn features(&self, line: &Line, is_best: bool) -> Features {
        let (position, mv, best_rate) = (self.position, line.moves[0], self.assessment.win_rate());
        let loss = if line.visits > 0 || is_best {
            (best_rate - line.score.win_rate()).clamp(0.0, MAX_LOSS)
        } else {
            MAX_LOSS
        };
        // A proved move is best without any visit.
        let visit_share = if is_best && line.visits == 0 {
            1.0
        } else {
            line.visits as f32 / self.assessment.visits().max(1) as f32
        };
        let gain_after_pass =
            self.before_pass.map_or(0.0, |before| best_rate.get() - loss - before.get());
        [
            line.prior.max(1e-4).ln() / 4.0,
            visit_share.sqrt(),
            loss / MAX_LOSS,
            f32::from(is_best),
            gain_after_pass.clamp(-0.5, 0.5) * 2.0,
            f32::from(position.captured_by(mv).is_some()),
            f32::from(is_recapture(position, mv)),
            f32::from(position.gives_check(mv)),
            f32::from(self.follows_last_move(mv)),
        ]
    }

    pub(super) fn with_features(&self) -> impl Iterator<Item = (&Line, Features)> {
        let ranked = self.assessment.lines.iter().take(MAX_CANDIDATES).enumerate();
        ranked.map(|(rank, line)| (line, self.features(line, rank == 0)))
    }

    /// The moves that reach `threshold_factor` times the model's threshold, with their
    /// probabilities, likeliest first.
    pub(crate) fn likely_mentions(
        &self,
        models: &Models,
        threshold_factor: f32,
    ) -> Vec<(&Line, f32)> {
        let model = if self.before_pass.is_some() { &models.pass } else { &models.ordinary };
        let threshold = threshold_factor * model.threshold(Phase::of(self.position));
        let mut likely: Vec<_> = self
            .with_features()
            .map(|(line, features)| (line, model.probability(&features)))
            .collect();
        likely.retain(|(_, probability)| *probability >= threshold);
        likely.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        likely
    }
}
