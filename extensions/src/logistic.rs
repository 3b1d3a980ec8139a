//! Logistic regression, for the small learned models.

pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// The inverse of [`sigmoid`], kept finite.
pub(crate) fn logit(chance: f32) -> f32 {
    let chance = chance.clamp(1e-4, 1.0 - 1e-4);
    (chance / (1.0 - chance)).ln()
}

/// The last weight is the intercept.
pub(crate) fn predict(weights: &[f32], features: &[f32]) -> f32 {
    sigmoid(features.iter().chain([&1.0]).zip(weights).map(|(x, w)| x * w).sum())
}

/// Solves a positive definite system, whose right side is each row's last number.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        let leader = rows[pivot].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != pivot) {
            let factor = row[pivot] / leader[pivot];
            row.iter_mut().zip(&leader).for_each(|(cell, lead)| *cell -= factor * lead);
        }
    }
    rows.iter().enumerate().map(|(index, row)| row[rows.len()] / row[index]).collect()
}

/// Fits `width` weights and an intercept to (features, label, importance) by Newton's method.
/// `ridge` is the precision of a Gaussian prior on the weights.
pub(crate) fn fit(examples: &[(&[f32], bool, f32)], width: usize, ridge: f64) -> Vec<f32> {
    let mut weights = vec![0.0_f32; width + 1];
    for _ in 0..30 {
        let mut system = vec![vec![0.0; width + 2]; width + 1];
        for &(features, label, importance) in examples {
            let chance = predict(&weights, features);
            let inputs = || features.iter().chain([&1.0]).map(|&x| f64::from(x));
            let curvature = f64::from(importance * (chance * (1.0 - chance)).max(1e-4));
            for (row, x) in system.iter_mut().zip(inputs()).filter(|(_, x)| *x != 0.0) {
                row.iter_mut().zip(inputs()).for_each(|(cell, y)| *cell += curvature * x * y);
                row[width + 1] += f64::from(importance * (f32::from(label) - chance)) * x;
            }
        }
        for (index, row) in system.iter_mut().enumerate() {
            let ridge = if index < width { ridge } else { 1e-3 };
            row[index] += ridge;
            row[width + 1] -= ridge * f64::from(weights[index]);
        }
        let step = solve(system);
        // A long step can overshoot where the classes are nearly separate.
        let longest = step.iter().fold(0.0, |longest, step| step.abs().max(longest));
        weights
            .iter_mut()
            .zip(&step)
            .for_each(|(w, step)| *w += (step / (longest / 2.0).max(1.0)) as f32);
        if longest < 1e-4 {
            break;
        }
    }
    weights
}

#[test]
fn it_recovers_the_weights_that_made_the_labels() {
    let (mut rng, truth) = (fastrand::Rng::with_seed(1), [2.0, -1.0, 0.5]);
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
