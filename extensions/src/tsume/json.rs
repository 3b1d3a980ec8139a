//! What `kansosen tsume` prints with `--json`.

use mate::FaultKind;
use schemars::JsonSchema;
use serde::Serialize;

use super::collection::Likeness;
use crate::json::{Number, UsiLine, UsiMove};

/// The answer to a problem.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "tsume_solve")]
pub struct Answer {
    pub(super) verdict: Verdict,
    pub(super) line: UsiLine,
    pub(super) shortest: bool,
    pub(super) nodes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum Verdict {
    Mate,
    NoMate,
    Unknown,
}

/// Whether a problem is sound, and its faults.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "tsume_check")]
pub struct Check {
    pub(super) name: String,
    pub(super) sfen: String,
    pub(super) sound: Option<bool>,
    pub(super) line: UsiLine,
    pub(super) line_is_certain: bool,
    pub(super) faults: Vec<Fault>,
    pub(super) variation_faults: Vec<VariationFault>,
    pub(super) undecided: Vec<UsiLine>,
    pub(super) detours: Vec<UsiLine>,
    pub(super) unneeded: Vec<String>,
    pub(super) unneeded_unknown: Vec<String>,
    /// 変化: every other defence that is not a futile interposition.
    pub(super) variations: Vec<SideLine>,
    /// 紛れ: every other check.
    pub(super) tries: Vec<SideLine>,
}

/// A line that leaves the solution at `ply`, from the diagram to its mate or to the defence that escapes.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "side_line")]
pub(super) struct SideLine {
    pub ply: usize,
    pub line: UsiLine,
    pub verdict: Verdict,
    /// The attacker's pieces in hand at the mate, as SFEN letters.
    pub leftover: Vec<String>,
    /// Every other defence to this check is proved to be mated.
    pub only_defence: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "fault")]
pub(super) struct Fault {
    pub kind: FaultKind,
    pub fatal: bool,
    pub ply: usize,
    pub line: UsiLine,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct VariationFault {
    pub kind: VariationFaultKind,
    pub file_line: usize,
    pub ply: usize,
    pub line: UsiLine,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum VariationFaultKind {
    Illegal,
    NotCheck,
    NoMate,
    Undecided,
}

/// A problem's score, with the motifs of each move.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "tsume_score")]
pub struct Score {
    pub(super) name: String,
    pub(super) sfen: String,
    pub(super) score: Number,
    pub(super) paper_score: Number,
    pub(super) bonuses: Vec<Bonus>,
    pub(super) total: Number,
    pub(super) sound: Option<bool>,
    pub(super) line_is_certain: bool,
    pub(super) undecided_plies: Vec<usize>,
    pub(super) moves: Vec<ScoredMove>,
    pub(super) difficulty: Difficulty,
    pub(super) model: String,
    pub(super) predecessors: Vec<Predecessor>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Bonus {
    pub name: &'static str,
    pub points: f32,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct ScoredMove {
    #[serde(rename = "move")]
    pub mv: UsiMove,
    pub motifs: Vec<Motif>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Motif {
    pub name: &'static str,
    pub points: u32,
    pub paper: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Difficulty {
    pub beginner: Number,
    pub expert: Number,
    pub tries: Option<usize>,
    pub tries_at_least: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Predecessor {
    pub kind: Likeness,
    pub name: String,
}

/// A composer's mean score and favourite motifs.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Composer {
    pub(super) name: String,
    pub(super) problems: usize,
    pub(super) score: Number,
    pub(super) motifs: Vec<FavouriteMotif>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct FavouriteMotif {
    pub name: &'static str,
    pub problems: usize,
}
