//! Solving a problem without checking that it is sound.

use mate::{Budget, Counting, Progress, Solution, Solver, Verdict};
use shogi::Position;

use super::composition::problem_of;
use super::json;
use crate::document::{Block, Diagram, Document};
use crate::json::UsiLine;
use crate::{Error, Language};

const MOVES_PER_ROW: usize = 8;

/// A solved problem, or one that was given up.
pub struct Answer {
    position: Position,
    verdict: Verdict<Solution>,
    nodes: u64,
}

impl Answer {
    /// Solves `position`. A diagram without the attacker's king is a composed problem, and may
    /// leave the defender's hand unsaid.
    ///
    /// # Errors
    /// The defender has no king.
    pub fn new(
        solver: &mut Solver,
        mut position: Position,
        budget: Budget,
        progress: impl FnMut(Progress),
    ) -> Result<Self, Error> {
        if position.king(position.turn()).is_none() {
            position = position.with_spare_pieces_to_defender();
        }
        let problem = problem_of(&position)?;
        let nodes_before = solver.nodes();
        let verdict = solver.solve(&problem, Counting::Composers, budget, progress);
        Ok(Self { position, verdict, nodes: solver.nodes() - nodes_before })
    }

    /// The line as composers write it.
    pub fn to_text(&self, language: Language) -> String {
        let pick = |english: &str, japanese: &str| language.pick(english, japanese).to_owned();
        let Solution { line, shortest } = match &self.verdict {
            Verdict::Mate(solution) => solution,
            Verdict::NoMate => return pick("No mate (proved).", "不詰（証明済み）"),
            Verdict::Unknown => {
                return pick("Unknown: the budget ran out.", "不明（制限内に解けませんでした）");
            }
        };
        let moves = language.notation().of_line(&self.position, line);
        let rows: Vec<String> = moves.chunks(MOVES_PER_ROW).map(|row| row.join(" ")).collect();
        let ending = pick(
            &format!("Mate in {} (proved).", line.len()),
            &format!("まで{}手詰（証明済み）", line.len()),
        );
        let caveat = pick(
            " A shorter line, or a longer defence, may exist.",
            "\n最短・最長の手順であることは未確認です。",
        );
        format!("{}\n{ending}{}", rows.join("\n"), if *shortest { "" } else { &caveat })
    }

    /// The same, with a board on which the line plays out.
    pub fn to_page(&self, language: Language) -> Document {
        let mut blocks = vec![Block::Text(self.to_text(language))];
        if let Verdict::Mate(Solution { line, .. }) = &self.verdict {
            let board = Diagram::new(&self.position, String::new());
            blocks.push(Block::Diagrams(vec![board.with_line("", &self.position, line, language)]));
        }
        Document(blocks)
    }

    /// As `kansosen tsume solve --json` prints it.
    pub fn to_json(&self) -> json::Answer {
        let (verdict, line, shortest) = match &self.verdict {
            Verdict::Mate(solution) => (json::Verdict::Mate, &solution.line[..], solution.shortest),
            Verdict::NoMate => (json::Verdict::NoMate, &[][..], false),
            Verdict::Unknown => (json::Verdict::Unknown, &[][..], false),
        };
        json::Answer { verdict, line: UsiLine::new(line), shortest, nodes: self.nodes }
    }
}
