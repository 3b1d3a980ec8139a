//! A threat: a mate on the board, or what the other side would do after a pass.

use engine::{Line, Score};
use shogi::{Color, Move, Position};

use crate::analysis::Assessment;
use crate::concepts::gain::MaterialGain;

/// Material that takes longer than this to win is no threat.
const MAX_MATERIAL_PLIES: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum ThreatKind {
    /// 詰み: the side to move mates, or is in check and is mated whatever it does.
    Mate,
    /// 詰めろ: the side to move is mated if it passes.
    Threatmate,
    /// 必至: it is mated whatever it does, once its checks run out.
    Brinkmate,
    /// It loses material if it passes.
    Material,
}

#[derive(Debug, Clone)]
pub(crate) struct Threat {
    pub(crate) kind: ThreatKind,
    pub(crate) by: Color,
    /// It starts in [`Threat::origin`].
    pub(crate) line: Vec<Move>,
    /// What a material threat wins.
    pub(crate) gain: Option<MaterialGain>,
    /// A threatmate that no move but a check is proved to meet.
    pub(crate) only_checks: bool,
    /// The playouts behind a material threat.
    pub(crate) visits: u64,
}

impl Threat {
    pub(super) fn proved(kind: ThreatKind, by: Color, line: Vec<Move>) -> Self {
        Self { kind, by, line, gain: None, only_checks: false, visits: 0 }
    }

    /// The threat to win material, if that is what `line` does. It is the best line in `passed`,
    /// the position after the threatened side has passed.
    pub(super) fn to_win_material(passed: &Position, line: &Line) -> Option<Self> {
        let gain = MaterialGain::along(passed, &line.moves, passed.turn())?;
        if gain.plies > MAX_MATERIAL_PLIES {
            return None;
        }
        // The line that is shown ends with the winner's capture, not with a recapture.
        let shown = if gain.plies.is_multiple_of(2) { gain.plies - 1 } else { gain.plies };
        Some(Self {
            kind: ThreatKind::Material,
            by: passed.turn(),
            line: line.moves[..shown].to_vec(),
            gain: Some(gain),
            only_checks: false,
            visits: line.visits,
        })
    }

    /// Every kind but a material threat is proved by the solver.
    pub(crate) fn is_proved(&self) -> bool {
        self.kind != ThreatKind::Material
    }

    /// Whether its line starts after a pass, as every kind but a mate's does.
    pub(crate) fn follows_pass(&self) -> bool {
        self.kind != ThreatKind::Mate
    }

    /// Where its line starts, given the `position` in which it was found.
    pub(super) fn origin(&self, position: &Position) -> Position {
        if self.follows_pass() {
            position.after_pass().expect("it was found after a pass")
        } else {
            position.clone()
        }
    }

    /// If it is a mate, makes it the best line of `assessment`: a proof outranks any judge.
    pub(crate) fn put_mate_first(&self, position: &Position, assessment: &mut Assessment) {
        if self.kind == ThreatKind::Mate {
            let plies = self.line.len() as u16;
            let score =
                if self.by == position.turn() { Score::Win(plies) } else { Score::Loss(plies) };
            assessment.set_best_line(Line::new(self.line.clone(), score, 0));
        }
    }
}
