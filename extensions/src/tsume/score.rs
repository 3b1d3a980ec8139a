//! A problem's score: points for each move, summed and divided by the plies.

use mate::{Fault, FaultKind, Solver};
use serde_json::{Value, json};
use shogi::Move;

use super::collection::Likeness;
use super::detect::Detector;
use super::difficulty::Difficulty;
use super::motif::{Motif, ORDINARY};
use super::{Collection, Composition, Effort, Name, Readers};
use crate::explain::json::number;
use crate::page::{Block, Board, Report};
use crate::{Error, Language, Network};

/// The method rewards density, which suits short problems only.
const MAX_PLIES: usize = 17;
/// The paper has these bonuses but not their sizes: the most pieces that earn 1, and 0.5.
const FEW_PIECES: [usize; 2] = [5, 8];
const FEW_UNMOVED: [usize; 2] = [1, 3];

/// A scored problem.
pub struct Score {
    pub(super) composition: Composition,
    pub(super) moves: Vec<(Move, Vec<&'static Motif>)>,
    /// As far as a brief check could tell.
    sound: Option<bool>,
    /// Whether the moves are the composer's, or are proved to be the best play.
    line_is_certain: bool,
    /// The moves, counted from 1, that may have more motifs than there was time to prove.
    undecided: Vec<usize>,
    /// JSON's name, English, Japanese, and the points.
    bonuses: Vec<([&'static str; 3], f32)>,
    difficulty: Difficulty,
    /// The name of the model that judged the difficulty.
    model: String,
    predecessors: Vec<(Likeness, Name)>,
}

fn bonuses(composition: &Composition, line: &[Move]) -> Vec<([&'static str; 3], f32)> {
    let squares: Vec<_> = composition.position.occupied().iter().collect();
    let is_unmoved = |square: &&shogi::Square| {
        line.iter().all(|mv| mv.to_sq() != **square && (mv.is_drop() || mv.from_sq() != **square))
    };
    let points = |count: usize, limits: [usize; 2]| {
        0.5 * limits.iter().filter(|&&most| count <= most).count() as f32
    };
    let all = [
        (["few_pieces", "Few pieces", "使用駒が少ない"], points(squares.len(), FEW_PIECES)),
        (
            ["few_unmoved", "Few unmoved pieces", "不動駒が少ない"],
            points(squares.iter().filter(is_unmoved).count(), FEW_UNMOVED),
        ),
    ];
    all.into_iter().filter(|(_, points)| *points > 0.0).collect()
}

impl Score {
    /// Scores `composition`, and looks for its like in `collection`.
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
        let (problem, position) = (composition.problem(), &composition.position);
        let mut budget = effort.budget(0.5);
        // Enough to find the solution and most faults. `tsume check` is the one to prove it sound.
        budget.nodes = budget.nodes.or(Some(1_500_000));
        let mut found = solver.check(&problem, &composition.intended, true, budget);
        if !found.line_is_certain && found.is_sound().is_none() {
            found = solver.check(&problem, &composition.intended, true, effort.budget(0.3));
        }
        let (line, plies) = (&found.line, found.line.len());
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
        let moves = line.iter().enumerate().map(|(ply, &mv)| (mv, detector.motifs(ply))).collect();
        let undecided = detector.undecided;
        let difficulty = Difficulty::of(network, solver, position, line, effort.budget(0.2))?;
        let (bonuses, predecessors) =
            (bonuses(&composition, line), collection.like(&composition, line));
        Ok(Self {
            moves,
            sound: found.is_sound(),
            line_is_certain: found.line_is_certain,
            undecided,
            bonuses,
            difficulty,
            model: network.model().profile().name.clone(),
            predecessors,
            composition,
        })
    }

    /// The sum over the moves. A move with no motif that counts is an ordinary one.
    fn sum(&self, counts: impl Fn(&Motif) -> bool) -> u32 {
        let points = |motifs: &[&Motif]| {
            motifs.iter().filter(|motif| counts(motif)).map(|motif| motif.points).sum::<u32>()
        };
        self.moves.iter().map(|(_, motifs)| points(motifs).max(ORDINARY.points)).sum()
    }

    /// By all motifs, by the paper's alone, and by all with the bonuses.
    pub(super) fn values(&self) -> [f32; 3] {
        let [all, papers] = [self.sum(|_| true), self.sum(|motif| motif.is_papers)]
            .map(|sum| sum as f32 / self.moves.len() as f32);
        [all, papers, all + self.bonuses.iter().map(|(_, points)| points).sum::<f32>()]
    }

    /// As `kansosen tsume score --json` prints it.
    pub fn to_json(&self) -> Value {
        let motif = |motif: &&Motif| json!({ "name": motif.name, "points": motif.points, "paper": motif.is_papers });
        let moves = self.moves.iter().map(|(mv, motifs)| json!({ "move": mv.to_usi(), "motifs": motifs.iter().map(motif).collect::<Value>() }));
        let [score, paper_score, total] = self.values().map(number);
        json!({
            "name": self.composition.name(),
            "sfen": self.composition.position.sfen(),
            "score": score,
            "paper_score": paper_score,
            "bonuses": self.bonuses.iter().map(|(names, points)| json!({ "name": names[0], "points": points })).collect::<Value>(),
            "total": total,
            "sound": self.sound,
            "line_is_certain": self.line_is_certain,
            "undecided_plies": self.undecided,
            "moves": moves.collect::<Value>(),
            "difficulty": self.difficulty.to_json(),
            "model": self.model,
            "predecessors": self.predecessors.iter().map(|(kind, name)| json!({ "kind": kind, "name": name.full(Readers::Owner) })).collect::<Value>(),
        })
    }

    /// What the budget has left open about the score.
    fn doubts(&self, language: Language) -> Vec<String> {
        let mut doubts = Vec::new();
        if !self.line_is_certain && self.sound != Some(false) {
            doubts.push(language.pick(
                "This line is not proved to be the best play. Give the composer's solution, or more time.",
                "この手順が最善とは確かめられませんでした。作意を指定するか、時間を延ばしてください。",
            ).into());
        }
        if !self.undecided.is_empty() {
            let plies: Vec<String> = self.undecided.iter().map(usize::to_string).collect();
            doubts.push(language.pick(
                format!("The score may be higher: the budget ran out on the motifs of move {}.", plies.join(", ")),
                format!("{}手目の手筋を制限内に調べ切れなかったため、実際の評価はもっと高いかもしれません。", plies.join("・")),
            ));
        }
        doubts
    }

    /// The report, for a terminal.
    pub fn to_report(&self, language: Language) -> Report {
        self.report(language, Readers::Owner)
    }

    /// The same for a page, which does not say where the user keeps the file.
    pub fn to_page(&self, language: Language) -> Report {
        self.report(language, Readers::Anyone)
    }

    fn report(&self, language: Language, readers: Readers) -> Report {
        let (position, line): (_, Vec<Move>) =
            (&self.composition.position, self.moves.iter().map(|(mv, _)| *mv).collect());
        let rows = (1..).zip(language.notation().of_line(position, &line)).zip(&self.moves).map(
            |((number, text), (_, motifs))| {
                let titles: Vec<String> = motifs
                    .iter()
                    .map(|motif| format!("{} {}", motif.title(language), motif.points))
                    .collect();
                let points: u32 = motifs.iter().map(|motif| motif.points).sum();
                vec![
                    format!("{number}"),
                    text,
                    points.to_string(),
                    titles.join(language.pick(", ", "、")),
                ]
            },
        );
        let head = language
            .pick(["", "Move", "Points", "Motifs"], ["", "指し手", "得点", "手筋"])
            .map(String::from)
            .into();
        let ([score, papers, total], sum, plies) = (self.values(), self.sum(|_| true), line.len());
        let mut text = vec![language.pick(
            format!("Score: {sum}/{plies} = {score:.2} ({papers:.2} by the paper's values alone)"),
            format!("評価: {sum}/{plies} = {score:.2}（論文の配点のみでは{papers:.2}）"),
        )];
        if !self.bonuses.is_empty() {
            let each: Vec<String> = self
                .bonuses
                .iter()
                .map(|(names, points)| format!("{} +{points}", language.pick(names[1], names[2])))
                .collect();
            text.push(language.pick(
                format!("Bonuses: {}; {total:.2} in all", each.join(", ")),
                format!("加点: {}（合計{total:.2}）", each.join("、")),
            ));
        }
        text.extend(self.doubts(language));
        text.push(self.difficulty.sentence(language));
        text.push(language.pick(
            format!("The difficulty was judged with the model {}.", self.model),
            format!("難易度の判定に使ったモデル: {}", self.model),
        ));
        let unsound = language.pick(
            "The problem is unsound: `tsume check` shows why.",
            "不完全作です。理由は tsume check で確認できます。",
        );
        text.extend((self.sound == Some(false)).then(|| unsound.into()));
        text.extend(
            self.predecessors
                .iter()
                .map(|(kind, name)| format!("{}: {}", kind.name(language), name.full(readers))),
        );
        let board = Board::new(position, String::new()).with_line("", position, &line, language);
        let blocks = [
            Block::Heading(self.composition.heading(readers)),
            Block::Boards(vec![board]),
            Block::Table { head, rows: rows.collect() },
        ];
        Report(blocks.into_iter().chain(text.into_iter().map(Block::Text)).collect())
    }
}

#[test]
fn the_manual_lists_every_motif() {
    let manual = include_str!("../../../docs/problems.md");
    for motif in super::motif::ALL {
        let mark = if motif.is_papers { " (paper)" } else { "" };
        let row = format!(
            "| `{}` | {} | {}{mark} |",
            motif.name,
            motif.title(Language::Japanese),
            motif.points
        );
        assert!(manual.contains(&row), "{row}");
    }
}
