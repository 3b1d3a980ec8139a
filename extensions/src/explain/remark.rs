//! The facts that become sentences, each with what it rests on.

use engine::Score;
use shogi::{Move, Position};

use super::ending::Ending;
use super::objection::Flaw;
use super::purpose::{Best, Purpose};
use super::{Objection, Threat, ThreatKind, words};
use crate::Language;
use crate::formation::Formation;

/// What a claim rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Basis {
    /// df-pn, or the rules.
    Proved,
    /// A search.
    Searched,
    /// One evaluation.
    Network,
}

impl Basis {
    /// Its name for readers.
    pub(crate) fn name(self, language: Language) -> &'static str {
        language.pick(["proved", "searched", "network"], ["証明", "探索", "直感"])[self as usize]
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Remark {
    /// There is no move to talk about.
    Over(Score),
    Ending(Ending),
    Standing {
        score: Score,
        visits: u64,
        formation: Formation,
    },
    Threat(Threat),
    /// `instead` of a move that was played.
    Best {
        best: Best,
        instead: bool,
    },
    Objection(Objection),
}

impl Remark {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Over(_) | Self::Ending(_) | Self::Standing { .. } => "standing",
            Self::Threat(_) => "threat",
            Self::Best { .. } => "best",
            Self::Objection(_) => "alternative",
        }
    }

    /// The basis, and the visits behind a searched claim.
    pub(crate) fn basis(&self) -> (Basis, u64) {
        let (proved, visits) = match self {
            Self::Over(_) | Self::Ending(_) => (true, 0),
            Self::Standing { visits, .. } => (false, *visits),
            Self::Threat(threat) => (threat.kind != ThreatKind::Material, threat.visits),
            Self::Best { best, .. } => (
                matches!(
                    best.purpose,
                    Purpose::Besieges { .. } | Purpose::StopsMate { proved: true }
                ),
                best.line.visits,
            ),
            Self::Objection(objection) => {
                (objection.flaw == Flaw::AllowsMate, objection.line.visits)
            }
        };
        if proved { (Basis::Proved, 0) } else { (Basis::Searched, visits) }
    }

    /// The legal line behind it; `None` is a pass.
    pub(crate) fn line(&self) -> Vec<Option<Move>> {
        let played = |moves: &[Move]| moves.iter().copied().map(Some).collect::<Vec<_>>();
        match self {
            Self::Over(_) | Self::Ending(_) | Self::Standing { .. } => Vec::new(),
            Self::Threat(threat) => {
                threat.passes().then_some(None).into_iter().chain(played(&threat.line)).collect()
            }
            Self::Best { best: Best { line, purpose }, .. } => match purpose {
                Purpose::Besieges { threat, .. } | Purpose::Threatens(threat) => {
                    [vec![Some(line.moves[0]), None], played(&threat.line)].concat()
                }
                Purpose::Prepares(aim) => vec![Some(line.moves[0]), None, Some(*aim)],
                _ => played(&line.moves),
            },
            Self::Objection(objection) => played(&objection.line.moves),
        }
    }

    /// The sentence, after what it rests on.
    pub(crate) fn labelled(&self, position: &Position, language: Language) -> String {
        format!("[{}] {}", self.basis().0.name(language), self.text(position, language))
    }

    pub(crate) fn text(&self, position: &Position, language: Language) -> String {
        words::say(self, position, language)
    }
}
