//! A threat: a mate on the board, or what the other side would do after a pass.

use engine::{Line, Score};
use shogi::{Color, Move, Position};

use crate::analysis::Assessment;
use crate::concepts::achievement::{self, Achievement, Kind};
use crate::concepts::gain::MaterialGain;

/// What takes longer than this is no threat.
const MAX_PLIES: usize = 5;
/// A lighter achievement, such as winning a pawn, is not called a threat.
const MIN_WEIGHT: u32 = 50;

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
    /// It suffers something else if it passes, such as a promotion or the loss of a guard.
    Attack,
}

#[derive(Debug, Clone)]
pub(crate) struct Threat {
    pub(crate) kind: ThreatKind,
    pub(crate) by: Color,
    /// It starts in [`Threat::origin`].
    pub(crate) line: Vec<Move>,
    /// What a threat that is no mate achieves.
    pub(crate) achievement: Option<Achievement>,
    /// A threatmate that no move but a check is proved to meet.
    pub(crate) only_checks: bool,
    /// The playouts behind a threat that is no mate.
    pub(crate) visits: u64,
}

impl Threat {
    pub(super) fn proved(kind: ThreatKind, by: Color, line: Vec<Move>) -> Self {
        Self { kind, by, line, achievement: None, only_checks: false, visits: 0 }
    }

    /// The threat that an aim makes, if it achieves something soon. `line` is the best line in
    /// `passed`, the position after the threatened side has passed.
    pub(crate) fn of_aim(passed: &Position, line: &Line) -> Option<Self> {
        let reach = achievement::forcing_plies(passed, &line.moves, !passed.turn()).min(MAX_PLIES);
        let achievement = achievement::along(passed, &line.moves, passed.turn())
            .into_iter()
            .filter(|found| found.plies <= reach && found.weight() >= MIN_WEIGHT)
            .max_by_key(Achievement::weight)?;
        let is_material = matches!(achievement.kind, Kind::Material(_));
        // The line that is shown ends with the attacker's move, not with a recapture.
        let shown = achievement.plies - usize::from(achievement.plies.is_multiple_of(2));
        Some(Self {
            kind: if is_material { ThreatKind::Material } else { ThreatKind::Attack },
            by: passed.turn(),
            line: line.moves[..shown].to_vec(),
            achievement: Some(achievement),
            only_checks: false,
            visits: line.visits,
        })
    }

    /// Whether it is a threat of mate, which the solver proves.
    pub(crate) fn is_proved(&self) -> bool {
        self.achievement.is_none()
    }

    /// What a material threat wins.
    pub(crate) fn gain(&self) -> Option<&MaterialGain> {
        match &self.achievement.as_ref()?.kind {
            Kind::Material(gain) => Some(gain),
            _ => None,
        }
    }

    /// Whether its line starts after a pass, as every kind but a mate's does.
    pub(crate) fn follows_pass(&self) -> bool {
        self.kind != ThreatKind::Mate
    }

    /// Where its line starts, given the `position` in which it was found.
    pub(crate) fn origin(&self, position: &Position) -> Position {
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
