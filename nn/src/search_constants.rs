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

/// The weights with which a position's evaluation and its moves' values are averaged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Averaging {
    /// The position's own evaluation counts as this many visits.
    pub evaluation_weight: f32,
    /// A move's visits count less the further its value is behind the leading move's: `1 / e` as
    /// much at `1 / discount` behind.
    pub discount: f32,
}

impl Averaging {
    /// The plain mean of all visits.
    pub const MEAN: Self = Self { evaluation_weight: 1.0, discount: 0.0 };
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
    /// Multiplies the priors of checks. A check has few replies, so a few playouts tell much of it.
    pub check_factor: f32,
    /// How a position's value follows from its moves'.
    pub averaging: Averaging,
    /// Multiplies the budgets of df-pn, which costs less beside a slower network.
    pub mate_effort: u64,
}
