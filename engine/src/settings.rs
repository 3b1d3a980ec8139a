//! What stays the same from one search to the next.

use nn::{Profile, SearchConstants};
use shogi::{EnteringKingRule, Position};
use strum::{Display, EnumString, VariantArray};

use crate::score::WinRate;

/// Which leaves are searched for a mate. The root always is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum MateGate {
    /// A short test at each leaf; then df-pn where the mate head expects a mate, and along
    /// the principal variation.
    Network,
    /// A five-ply test at each leaf, as dlshogi does.
    Fixed5,
    /// As `Network`, with every leaf queued for df-pn.
    All,
    /// No leaf is tested.
    Off,
}

/// The rules that USI does not transmit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Rules {
    /// How an entered king wins.
    pub entering_king: EnteringKingRule,
    /// The game is drawn after this many moves.
    pub max_moves: Option<u32>,
}

impl Rules {
    /// Whether a mate of `plies` from `position` ends before another rule can end the game.
    pub(crate) fn allow_mate(&self, position: &Position, plies: u16) -> bool {
        let plies = u32::from(plies);
        let defender_may_try = || {
            position.try_distance(!position.turn()).is_some_and(|distance| distance <= plies / 2)
        };
        self.max_moves.is_none_or(|max| position.move_number() + plies - 1 <= max)
            && !(self.entering_king == EnteringKingRule::Try && defender_may_try())
    }
}

/// How the engine searches.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Search threads. Each accelerator gets at least two, so that it need not wait.
    pub threads: usize,
    /// Positions evaluated together. `None` suits the backend.
    pub batch_size: Option<usize>,
    /// Bytes for the tree, the evaluation cache and the mate tables together.
    pub memory: usize,
    /// How many of the root's moves get enough visits for a line of their own.
    pub multi_pv: usize,
    /// Which leaves are searched for a mate.
    pub gate: MateGate,
    /// Threads of the df-pn pool. With none, the queue is served between batches.
    pub mate_threads: usize,
    /// The rules.
    pub rules: Rules,
    /// What a draw is worth to the side that the engine plays: as Black, and as White.
    pub draw_values: [WinRate; 2],
    /// The constants of PUCT, of the priors and of the averaging of values.
    pub search: SearchConstants,
    /// The predicted chance of a mate from which a leaf is queued for df-pn.
    pub mate_threshold: f32,
}

/// The settings that suit the embedded network.
impl Default for Settings {
    fn default() -> Self {
        Self::for_model(&Profile::default())
    }
}

impl Settings {
    /// The settings that suit a model.
    pub fn for_model(profile: &Profile) -> Self {
        Self {
            threads: 1,
            batch_size: None,
            memory: 1024 << 20,
            multi_pv: 1,
            gate: MateGate::Network,
            mate_threads: 1,
            rules: Rules::default(),
            draw_values: [WinRate::EVEN; 2],
            search: profile.search,
            mate_threshold: profile.mate_threshold,
        }
    }

    /// Whether a tree, a cache and mate tables that were made under `earlier` still hold.
    pub(crate) fn can_reuse_tables_of(&self, earlier: &Self) -> bool {
        self.memory == earlier.memory
            && self.gate == earlier.gate
            && self.mate_threads == earlier.mate_threads
            && self.rules == earlier.rules
            && self.draw_values == earlier.draw_values
            && self.search.temperature == earlier.search.temperature
            && self.search.check_factor == earlier.search.check_factor
    }

    /// The depth of the test for a mate at each leaf. Beside a slow network, five plies cost little.
    pub(crate) fn leaf_mate_plies(&self) -> u16 {
        if self.gate == MateGate::Fixed5 || self.search.mate_effort > 1 { 5 } else { 3 }
    }

    // The three shares below leave a tenth of the memory for the allocator's waste.
    pub(crate) fn tree_bytes(&self) -> usize {
        self.memory / 100 * 60
    }

    pub(crate) fn cache_bytes(&self) -> usize {
        self.memory / 100 * 15
    }

    pub(crate) fn solver_bytes(&self) -> usize {
        self.memory / 100 * 15
    }
}
