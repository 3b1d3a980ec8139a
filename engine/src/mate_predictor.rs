//! A tiny network that predicts mates for a model with no mate head.

use mate::{FEATURES, Problem};
use once_cell::sync::Lazy;
use serde::Deserialize;

/// `weights/gate.json`, which `python -m train refit` writes.
#[derive(Deserialize)]
struct Fitted {
    units: Vec<Unit>,
    bias: f32,
}

/// One hidden ReLU unit.
#[derive(Deserialize)]
struct Unit {
    weights: [f32; FEATURES],
    bias: f32,
    output: f32,
}

static FITTED: Lazy<Fitted> = Lazy::new(|| {
    serde_json::from_str(include_str!("../../weights/gate.json"))
        .expect("the embedded file is tested")
});

/// What `output_mate` would say, from the surroundings of the king alone.
pub(crate) fn mate_chance(problem: &Problem) -> f32 {
    let features = problem.features();
    let activate = |unit: &Unit| {
        let sum: f32 =
            unit.weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum();
        (sum + unit.bias).max(0.0) * unit.output
    };
    1.0 / (1.0 + (-FITTED.bias - FITTED.units.iter().map(activate).sum::<f32>()).exp())
}
