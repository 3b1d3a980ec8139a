//! Evaluations that cost nothing, for measuring the search alone.

use nn::{Evaluation, Query};

/// Noise that depends on the position, with a policy about as sharp as a real network's.
pub fn evaluation(query: &Query) -> Evaluation {
    let seed = query
        .moves()
        .iter()
        .fold(0_u64, |seed, mv| seed.wrapping_mul(31).wrapping_add(mv.raw().into()));
    let mut rng = fastrand::Rng::with_seed(seed);
    let logits = query.moves().iter().map(|_| 6.0 * rng.f32().powi(8)).collect();
    Evaluation { value: 0.4 + 0.2 * rng.f32(), mate: Some(0.0), logits }
}
