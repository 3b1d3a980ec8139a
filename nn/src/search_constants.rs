//! The constants with which a model is best searched.

/// The constants of PUCT at one level of the tree. Values run from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Exploration {
    /// The weight of the prior is `init + ln((visits + base + 1) / base)`.
    pub init: f32,
    /// The number of visits over which the weight of the prior grows.
    pub base: f32,
    /// An unvisited move is given its parent's value, less this times the square root of the
    /// visited moves' total prior.
    pub first_play_reduction: f32,
}

/// How a model is best searched.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SearchConstants {
    /// PUCT at the root.
    pub root: Exploration,
    /// PUCT below the root.
    pub inner: Exploration,
    /// Divides the policy's logits.
    pub temperature: f32,
    /// How fast a move's visits stop counting towards its position's value as the move falls behind
    /// the best one. At 0, that value is the mean of all visits.
    pub discount: f32,
    /// Multiplies the budgets of df-pn, which costs less beside a slower network.
    pub mate_effort: u64,
}
