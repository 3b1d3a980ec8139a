//! Which moves a commentator would mention: one logistic model for ordinary moves, and one for
//! moves after a pass. After Kameko, Mori and Tsuruoka.

mod fit;

use engine::Line;
use serde::{Deserialize, Serialize};
use shogi::{Move, Position, attacks};

use crate::logistic::predict;
use crate::tactics::is_recapture;
use crate::{Assessment, Phase};
pub use fit::{Commented, fit};

const VERSION: u32 = 1;
const FEATURES: [&str; 9] = [
    "log_prior",
    "root_of_visit_share",
    "loss",
    "best",
    "gain_after_pass",
    "capture",
    "recapture",
    "check",
    "follows_last_move",
];
/// Moves further down the search's order are never predicted.
const CANDIDATES: usize = 12;
const WORST_LOSS: f32 = 0.3;

type Features = [f32; FEATURES.len()];

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Model {
    /// One for each feature, then the intercept.
    weights: Vec<f32>,
    /// The least probability that is shown, by phase.
    thresholds: [f32; 3],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Models {
    version: u32,
    features: Vec<String>,
    ordinary: Model,
    pass: Model,
}

impl Models {
    pub(crate) fn of(profile: &nn::Profile) -> Self {
        let models: Self = serde_json::from_str(profile.mentions).expect("written by `fit`");
        assert_eq!(
            (models.version, &models.features[..]),
            (VERSION, &FEATURES.map(String::from)[..])
        );
        models
    }
}

/// A position whose moves are to be ranked, as our search sees it.
pub(crate) struct Scouted<'a> {
    /// After the pass, if there is one.
    pub position: &'a Position,
    pub assessment: &'a Assessment,
    /// With a pass: the win rate that the side now to move had before it.
    pub before_pass: Option<f32>,
}

impl Scouted<'_> {
    /// Whether `mv` moves the piece that was played last, or goes where that piece now reaches.
    fn follows_last_move(&self, mv: Move) -> bool {
        let Some(last) = self.position.moves().rev().take(2).flatten().next() else { return false };
        let reach = self
            .position
            .piece_on(last.to_sq())
            .map(|piece| attacks(piece, last.to_sq(), self.position.occupied()));
        !mv.is_drop() && mv.from_sq() == last.to_sq()
            || reach.is_some_and(|reach| reach.test(mv.to_sq()))
    }

    fn candidates(&self) -> impl Iterator<Item = (&Line, Features)> {
        let (position, best) = (self.position, self.assessment.score.win_rate().get());
        let visits = self.assessment.visits().max(1) as f32;
        self.assessment.lines.iter().take(CANDIDATES).enumerate().map(move |(rank, line)| {
            let mv = line.moves[0];
            let is_known = line.visits > 0 || rank == 0;
            let loss = if is_known {
                (best - line.score.win_rate().get()).clamp(0.0, WORST_LOSS)
            } else {
                WORST_LOSS
            };
            let features = [
                line.prior.max(1e-4).ln() / 4.0,
                if rank == 0 && line.visits == 0 {
                    1.0
                } else {
                    (line.visits as f32 / visits).sqrt()
                },
                loss / WORST_LOSS,
                f32::from(rank == 0),
                self.before_pass
                    .map_or(0.0, |before| (best - loss - before).clamp(-0.5, 0.5) * 2.0),
                f32::from(position.captured_by(mv).is_some()),
                f32::from(is_recapture(position, mv)),
                f32::from(position.gives_check(mv)),
                f32::from(self.follows_last_move(mv)),
            ];
            (line, features)
        })
    }

    /// The moves that reach `strictness` times the threshold, with their probabilities, likeliest first.
    pub(crate) fn predicted(&self, models: &Models, strictness: f32) -> Vec<(&Line, f32)> {
        let model = if self.before_pass.is_some() { &models.pass } else { &models.ordinary };
        let threshold = strictness * model.thresholds[Phase::of(self.position) as usize];
        let scored =
            self.candidates().map(|(line, features)| (line, predict(&model.weights, &features)));
        let mut likely: Vec<_> = scored.filter(|(_, chance)| *chance >= threshold).collect();
        likely.sort_by(|a, b| b.1.total_cmp(&a.1));
        likely
    }
}

#[test]
fn the_shipped_weights_are_for_these_features() {
    let models = Models::of(&nn::Profile::default());
    assert!([models.ordinary, models.pass].iter().all(|it| it.weights.len() == FEATURES.len() + 1));
}
