//! Noise on the root's priors, so that self-play tries moves that the network would not.

use crate::node::Node;

/// The share of each prior that is replaced by noise.
const NOISE_SHARE: f32 = 0.2;

/// A high power of a uniform number falls on a few moves, as the usual sparse Dirichlet noise does.
pub(crate) fn add_noise(root: &mut Node, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let noise: Vec<f32> = root.children.iter().map(|_| rng.f32().powi(8) + 1e-9).collect();
    let total: f32 = noise.iter().sum();
    for (child, noise) in root.children.iter_mut().zip(noise) {
        child.prior += NOISE_SHARE * (noise / total - child.prior);
    }
}
