//! The gate's counts.

use schemars::JsonSchema;
use serde::Serialize;

/// What the gate did in one search. `predicted` is the sum of `searched`, `dropped` and `queued`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "mate_stats")]
#[non_exhaustive]
pub struct MateStats {
    /// Nodes put in the queue.
    pub predicted: u64,
    /// Queued nodes that df-pn was run on.
    pub searched: u64,
    /// Searched nodes that were mate.
    pub proved: u64,
    /// Queued nodes that no longer mattered, or that a full queue had no room for.
    pub dropped: u64,
    /// Nodes still in the queue.
    pub queued: u64,
    /// Positions that df-pn expanded, the root's search included.
    pub nodes: u64,
}
