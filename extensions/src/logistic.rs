//! Logistic regression, for the small learned models.

const MAX_NEWTON_STEPS: usize = 30;
/// No weight changes by more than this in one step. A longer step can overshoot where the classes
/// are nearly separate.
const MAX_CHANGE_PER_STEP: f64 = 2.0;
/// Fitting ends once no weight changes by this much.
const MIN_CHANGE_PER_STEP: f64 = 1e-4;
/// The intercept is left nearly free. This much of a prior keeps the system solvable.
const INTERCEPT_RIDGE: f64 = 1e-3;

pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// The inverse of [`sigmoid`], kept finite.
pub(crate) fn logit(chance: f32) -> f32 {
    let chance = chance.clamp(1e-4, 1.0 - 1e-4);
    (chance / (1.0 - chance)).ln()
}

/// The chance that the label is true. There is a weight for each feature, and then the intercept.
pub(crate) fn predict(weights: &[f32], features: &[f32]) -> f32 {
    sigmoid(features.iter().chain([&1.0]).zip(weights).map(|(x, w)| x * w).sum())
}

/// Solves a positive definite system by Gauss-Jordan elimination. The last number of each row is
/// its right side.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let pivot_row = rows[pivot].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != pivot) {
            let factor = row[pivot] / pivot_row[pivot];
            for (cell, pivot_cell) in row.iter_mut().zip(&pivot_row) {
                *cell -= factor * pivot_cell;
            }
        }
    }
    rows.iter().enumerate().map(|(index, row)| row[rows.len()] / row[index]).collect()
}

/// The change to `weights` that Newton's method asks for. The arguments are those of [`fit`].
fn newton_step(examples: &[(&[f32], bool, f32)], weights: &[f32], ridge: f64) -> Vec<f64> {
    // A row for each weight: its second derivatives, and then its gradient.
    let gradient = weights.len();
    let mut system = vec![vec![0.0; gradient + 1]; weights.len()];
    for &(features, label, importance) in examples {
        let chance = predict(weights, features);
        let inputs = || features.iter().chain([&1.0]).map(|&x| f64::from(x));
        let curvature = f64::from(importance * (chance * (1.0 - chance)).max(1e-4));
        for (row, x) in system.iter_mut().zip(inputs()).filter(|(_, x)| *x != 0.0) {
            for (cell, y) in row.iter_mut().zip(inputs()) {
                *cell += curvature * x * y;
            }
            row[gradient] += f64::from(importance * (f32::from(label) - chance)) * x;
        }
    }
    for (index, row) in system.iter_mut().enumerate() {
        let is_intercept = index + 1 == weights.len();
        let ridge = if is_intercept { INTERCEPT_RIDGE } else { ridge };
        row[index] += ridge;
        row[gradient] -= ridge * f64::from(weights[index]);
    }
    solve(system)
}

/// Fits a weight for each feature, and then an intercept, by Newton's method. An example is its
/// features, its label, and how much it counts. `ridge` is the precision of a Gaussian prior on
/// the weights.
pub(crate) fn fit(examples: &[(&[f32], bool, f32)], feature_count: usize, ridge: f64) -> Vec<f32> {
    let mut weights = vec![0.0_f32; feature_count + 1];
    for _ in 0..MAX_NEWTON_STEPS {
        let step = newton_step(examples, &weights, ridge);
        let largest_change = step.iter().fold(0.0, |largest, change| change.abs().max(largest));
        let damping = (largest_change / MAX_CHANGE_PER_STEP).max(1.0);
        for (weight, change) in weights.iter_mut().zip(&step) {
            *weight += (change / damping) as f32;
        }
        if largest_change < MIN_CHANGE_PER_STEP {
            break;
        }
    }
    weights
}

#[test]
fn it_recovers_the_weights_that_made_the_labels() {
    let mut rng = fastrand::Rng::with_seed(1);
    let truth = [2.0, -1.0, 0.5];
    let rows: Vec<[f32; 2]> =
        (0..20_000).map(|_| [(); 2].map(|()| rng.f32() * 4.0 - 2.0)).collect();
    let examples: Vec<_> =
        rows.iter().map(|row| (&row[..], rng.f32() < predict(&truth, row), 1.0)).collect();
    let weights = fit(&examples, 2, 1.0);
    assert!(
        weights.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 0.1),
        "{weights:?}"
    );
}
