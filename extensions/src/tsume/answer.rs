//! A problem's answer, with no question of its soundness.

use mate::{Budget, Counting, Progress, Solution, Solver, Verdict};
use serde_json::{Value, json};
use shogi::Position;

use crate::explain::json;
use crate::{Error, Language};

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
        let (problem, before) = (super::problem_of(&position)?, solver.nodes());
        let verdict = solver.solve(&problem, Counting::Composers, budget, progress);
        Ok(Self { position, verdict, nodes: solver.nodes() - before })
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
        let rows: Vec<String> = moves.chunks(8).map(|row| row.join(" ")).collect();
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

    /// As `kansosen tsume solve --json` prints it.
    pub fn to_json(&self) -> Value {
        let (name, line, shortest) = match &self.verdict {
            Verdict::Mate(solution) => ("mate", json::moves(&solution.line), solution.shortest),
            Verdict::NoMate => ("no_mate", json!([]), false),
            Verdict::Unknown => ("unknown", json!([]), false),
        };
        json!({ "verdict": name, "line": line, "shortest": shortest, "nodes": self.nodes })
    }
}
