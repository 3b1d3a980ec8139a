//! Reading an outside engine's `info` lines.

use engine::{Line, Score};
use extensions::Assessment;
use shogi::Position;

/// What the `info` lines of one search have said about its best line.
#[derive(Default)]
pub(super) struct Findings {
    nodes: u64,
    score: Option<Score>,
    pv: Vec<String>,
    /// The score is not a mere bound.
    exact: bool,
}

impl Findings {
    pub(super) fn read(&mut self, line: &str) {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|&word| word != "string").collect();
        let after =
            |key: &str| words.iter().position(|&word| word == key).map(|at| &words[at + 1..]);
        let number = |key| after(key)?.first()?.parse::<u64>().ok();
        self.nodes = number("nodes").unwrap_or(self.nodes);
        let score = match after("score") {
            Some(["cp", value, ..]) => {
                value.parse::<f32>().ok().filter(|cp| cp.is_finite()).map(Score::of_centipawns)
            }
            Some(["mate", value, ..]) => {
                let plies = value.trim_start_matches(['+', '-']).parse().unwrap_or(99);
                Some(if value.starts_with('-') { Score::Loss(plies) } else { Score::Win(plies) })
            }
            _ => None,
        };
        let exact = after("lowerbound").or(after("upperbound")).is_none();
        if score.is_some()
            && number("multipv").is_none_or(|rank| rank <= 1)
            && (exact || !self.exact)
        {
            (self.score, self.exact) = (score, exact);
            if let Some(pv) = after("pv") {
                self.pv = pv.iter().map(|&word| word.to_owned()).collect();
            }
        }
    }

    pub(super) fn conclude(self, position: &Position, best: &str) -> Result<Assessment, String> {
        if best == "win" {
            return Ok(Assessment { score: Score::Win(1), lines: Vec::new() });
        }
        let mut end = position.clone();
        // A line is kept as far as it is legal: engines end theirs with words such as `rep_draw`.
        let mut moves: Vec<_> = self
            .pv
            .iter()
            .map_while(|word| end.parse_move(word).ok().inspect(|&mv| end.play(mv)))
            .collect();
        let score = self
            .score
            .or((best == "resign").then_some(Score::WinRate(1e-4)))
            .ok_or("gave no score")?;
        if moves.is_empty() {
            let played = if best == "resign" {
                Ok(position.legal_moves()[0])
            } else {
                position.parse_move(best)
            };
            moves.push(played.map_err(|error| format!("answered wrongly: {error}"))?);
        }
        Ok(Assessment { score, lines: vec![Line::new(moves, score, self.nodes)] })
    }
}

#[test]
fn the_last_exact_first_line_counts_as_far_as_it_is_legal() {
    let mut findings = Findings::default();
    for line in [
        "info depth 1 score cp 600 nodes 5 pv 7g7f 3c3d 7g7f",
        "info multipv 2 score cp -50 pv 2g2f",
        "info score cp 9999 lowerbound nodes 9 pv 1g1f",
        "info string score mate 1",
    ] {
        findings.read(line);
    }
    let line = findings.conclude(&Position::start(), "7g7f").unwrap().lines.remove(0);
    assert_eq!((line.moves.len(), line.visits, (line.score.win_rate() * 100.0) as u32), (2, 9, 73));
}
