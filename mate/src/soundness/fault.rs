//! The faults that a problem can have, and the report that lists them.

use shogi::Move;

/// What is wrong with a problem.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    schemars::JsonSchema,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(rename = "fault_kind")]
pub enum FaultKind {
    /// 不詰: there is no mate, or none after a move of the composer's.
    NoMate,
    /// 早詰: another check mates sooner.
    ShorterMate,
    /// 余詰: another check mates too.
    Cook,
    /// 駒余り: the attacker has pieces left.
    Leftover,
    /// 変長: another defence lasts longer.
    LongerDefence,
    /// 変同: another defence lasts as long and leaves nothing over.
    EqualDefence,
    /// The move works with and without promotion.
    FreePromotion,
    /// The move works from another distance.
    FreeDistance,
    /// The same moves work in another order.
    FreeOrder,
}

impl FaultKind {
    /// Its name in JSON, such as `no_mate`.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// One fault, with a line that shows it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// Whether it makes the problem unsound. If not, it is a blemish (キズ).
    pub fatal: bool,
    /// The move, counted from 1, at which `line` leaves the solution.
    pub ply: usize,
    /// The moves that show it, from the problem's position.
    pub line: Vec<Move>,
}

/// The result of [`Solver::check`](crate::Solver::check).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Soundness {
    /// The solution. Empty if no mate was found.
    pub line: Vec<Move>,
    /// Whether it is the composer's, or is proved to be both sides' best play.
    pub line_is_certain: bool,
    /// The faults, fatal ones first.
    pub faults: Vec<Fault>,
    /// The lines whose last move could not be decided within the budget.
    pub undecided: Vec<Vec<Move>>,
    /// Lines that mate by wasting moves before they come back to the solution, which is no fault.
    pub detours: Vec<Vec<Move>>,
}

impl Soundness {
    /// Whether the problem is sound. Both answers are proved; `None` means that the budget ran out.
    pub fn is_sound(&self) -> Option<bool> {
        if self.faults.iter().any(|fault| fault.fatal) {
            return Some(false);
        }
        (self.line_is_certain && self.undecided.is_empty()).then_some(true)
    }
}
