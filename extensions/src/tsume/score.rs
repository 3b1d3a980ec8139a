//! A problem's score: points for each move, summed and divided by the plies.

use mate::{Fault, FaultKind, Solver};
use shogi::{Move, Square};

use super::collection::{Collection, Predecessor};
use super::composition::Composition;
use super::detect::Detector;
use super::difficulty::Difficulty;
use super::effort::Effort;
use super::motif::{Motif, ORDINARY};
use crate::analysis::Network;
use crate::{Error, Language};

/// The method rewards density, which suits short problems only.
const MAX_PLIES: usize = 17;
/// Enough to find the solution and most faults. Proving soundness is left to `tsume check`.
const BRIEF_CHECK_NODES: u64 = 1_500_000;

/// A scored problem.
pub struct Score {
    pub(super) composition: Composition,
    pub(super) moves: Vec<ScoredMove>,
    /// Whether it is sound, as far as a brief check could tell.
    pub(super) sound: Option<bool>,
    /// Whether the moves are the composer's, or are proved to be the best play.
    pub(super) line_is_certain: bool,
    /// The moves, counted from 1, that may have more motifs than there was time to prove.
    pub(super) undecided: Vec<usize>,
    pub(super) bonuses: Vec<Bonus>,
    pub(super) difficulty: Difficulty,
    /// The name of the model that judged the difficulty.
    pub(super) model: String,
    pub(super) predecessors: Vec<Predecessor>,
}

pub(super) struct ScoredMove {
    pub mv: Move,
    pub motifs: Vec<&'static Motif>,
}

/// Points for the problem as a whole.
pub(super) struct Bonus {
    pub kind: BonusKind,
    pub points: f32,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum BonusKind {
    FewPieces,
    FewUnmoved,
}

impl BonusKind {
    pub(super) fn title(self, language: Language) -> &'static str {
        match self {
            Self::FewPieces => language.pick("Few pieces", "使用駒が少ない"),
            Self::FewUnmoved => language.pick("Few unmoved pieces", "不動駒が少ない"),
        }
    }

    /// The bonus for having only this many such `pieces`. The paper has the bonuses, but not their sizes.
    fn for_count(self, pieces: usize) -> Option<Bonus> {
        let points = match (self, pieces) {
            (Self::FewPieces, ..=5) | (Self::FewUnmoved, ..=1) => 1.0,
            (Self::FewPieces, ..=8) | (Self::FewUnmoved, ..=3) => 0.5,
            _ => return None,
        };
        Some(Bonus { kind: self, points })
    }
}

fn bonuses(composition: &Composition, line: &[Move]) -> Vec<Bonus> {
    let squares: Vec<Square> = composition.position.occupied().iter().collect();
    let is_unmoved = |square: Square| {
        line.iter().all(|mv| mv.to_sq() != square && (mv.is_drop() || mv.from_sq() != square))
    };
    let unmoved = squares.iter().filter(|&&square| is_unmoved(square)).count();
    let earned =
        [BonusKind::FewPieces.for_count(squares.len()), BonusKind::FewUnmoved.for_count(unmoved)];
    earned.into_iter().flatten().collect()
}

impl Score {
    /// Scores `composition`, and looks for its predecessors in `collection`.
    ///
    /// # Errors
    /// It has no mate, could not be solved in time, or is longer than 17 plies. The error
    /// says which in `language`.
    pub fn new(
        network: &Network,
        solver: &mut Solver,
        composition: Composition,
        collection: &Collection,
        effort: Effort,
        language: Language,
    ) -> Result<Self, Error> {
        solver.clear();
        let problem = composition.problem();
        let position = &composition.position;
        let mut budget = effort.budget(0.5);
        budget.nodes = budget.nodes.or(Some(BRIEF_CHECK_NODES));
        let mut found = solver.check(&problem, &composition.intended, true, budget);
        if !found.line_is_certain && found.is_sound().is_none() {
            found = solver.check(&problem, &composition.intended, true, effort.budget(0.3));
        }
        let line = &found.line;
        let plies = line.len();
        let refuse = |english, japanese| Err(Error::Input(language.pick(english, japanese)));
        if let Some(Fault { ply, .. }) =
            found.faults.iter().find(|fault| fault.kind == FaultKind::NoMate)
        {
            return refuse(
                format!("there is no mate at move {ply}, so nothing to score"),
                format!("{ply}手目以降に詰みがないため、評価できません"),
            );
        } else if line.is_empty() {
            return refuse(
                "it was not solved within the budget".into(),
                "制限内に解けませんでした".into(),
            );
        } else if plies > MAX_PLIES {
            return refuse(
                format!("its solution has {plies} plies, and scores are for up to {MAX_PLIES}"),
                format!("{plies}手詰です。評価できるのは{MAX_PLIES}手詰までです"),
            );
        }
        let mut detector = Detector::new(solver, position, line, effort.budget(0.3));
        let moves = line
            .iter()
            .enumerate()
            .map(|(ply, &mv)| ScoredMove { mv, motifs: detector.motifs(ply) })
            .collect();
        let undecided = detector.undecided;
        let difficulty = Difficulty::of(network, solver, position, line, effort.budget(0.2))?;
        Ok(Self {
            moves,
            sound: found.is_sound(),
            line_is_certain: found.line_is_certain,
            undecided,
            bonuses: bonuses(&composition, line),
            difficulty,
            model: network.model().profile().name.clone(),
            predecessors: collection.predecessors(&composition, line),
            composition,
        })
    }

    /// The points of the motifs that `counts` accepts. A move with none of them is an ordinary one.
    pub(super) fn points(&self, counts: impl Fn(&Motif) -> bool) -> u32 {
        let of_move = |scored: &ScoredMove| {
            let counted = scored.motifs.iter().filter(|motif| counts(motif));
            counted.map(|motif| motif.points).sum::<u32>().max(ORDINARY.points)
        };
        self.moves.iter().map(of_move).sum()
    }

    /// The points per ply.
    pub(super) fn score(&self) -> f32 {
        self.points(|_| true) as f32 / self.moves.len() as f32
    }

    /// The points per ply, counting only the motifs whose points the paper gives.
    pub(super) fn paper_score(&self) -> f32 {
        self.points(|motif| motif.from_paper) as f32 / self.moves.len() as f32
    }

    /// The score with the bonuses added.
    pub(super) fn total(&self) -> f32 {
        self.score() + self.bonuses.iter().map(|bonus| bonus.points).sum::<f32>()
    }
}
