//! Reading an outside engine's `info` lines.

use std::collections::HashMap;

use engine::{Line, Report, Score, WinRate};
use shogi::{Move, Position};

/// The score of an engine that resigns without giving one.
const SCORE_OF_RESIGNATION: Score = Score::WinRate(WinRate::new(1e-4));

#[derive(Clone, Copy)]
struct ReportedScore {
    score: Score,
    /// It came with neither `lowerbound` nor `upperbound`.
    is_exact: bool,
}

impl ReportedScore {
    /// A bound does not replace an exact score.
    fn replaces(self, old: Option<Self>) -> bool {
        self.is_exact || old.is_none_or(|old| !old.is_exact)
    }
}

/// What the engine has said about one line of play. Either the score or the moves may be missing.
#[derive(Default)]
struct Variation {
    reported: Option<ReportedScore>,
    moves: Vec<Move>,
}

/// A variation, and its `multipv`. The best has rank 1.
struct Ranked {
    rank: u64,
    variation: Variation,
}

/// Collects what the `info` lines of one search say.
pub(crate) struct InfoReader<'a> {
    position: &'a Position,
    /// Multiplies the engine's centipawns, to bring them to the usual scale.
    centipawn_factor: f32,
    nodes: u64,
    /// The latest variation that starts with each move.
    by_first_move: HashMap<Move, Variation>,
    /// The latest first move at rank 1.
    best_move: Option<Move>,
    /// The latest score at rank 1.
    best_score: Option<ReportedScore>,
    /// Some engines send `score` and `pv` on separate lines. The first waits here for the second.
    incomplete: Option<Ranked>,
}

impl<'a> InfoReader<'a> {
    pub(crate) fn new(position: &'a Position, centipawn_factor: f32) -> Self {
        Self {
            position,
            centipawn_factor,
            nodes: 0,
            by_first_move: HashMap::new(),
            best_move: None,
            best_score: None,
            incomplete: None,
        }
    }

    pub(crate) fn read(&mut self, line: &str) {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|&word| word != "string").collect();
        let after =
            |key: &str| words.iter().position(|&word| word == key).map(|at| &words[at + 1..]);
        let number = |key| after(key)?.first()?.parse::<u64>().ok();
        self.nodes = number("nodes").unwrap_or(self.nodes);
        let rank = number("multipv").unwrap_or(1).max(1);
        let is_exact = !words.contains(&"lowerbound") && !words.contains(&"upperbound");
        let score = after("score").and_then(|words| self.score(words));
        let mut new = Variation {
            reported: score.map(|score| ReportedScore { score, is_exact }),
            moves: self.legal_part(after("pv").unwrap_or_default()),
        };
        if new.reported.is_none() && new.moves.is_empty() {
            return;
        }
        if let Some(Ranked { rank: earlier_rank, variation: earlier }) = self.incomplete.take() {
            if earlier_rank == rank && earlier.moves.is_empty() && new.reported.is_none() {
                new.reported = earlier.reported;
            } else if earlier_rank == rank && earlier.reported.is_none() && new.moves.is_empty() {
                new.moves = earlier.moves;
            } else {
                self.record(earlier_rank, earlier);
            }
        }
        if new.reported.is_some() && !new.moves.is_empty() {
            self.record(rank, new);
        } else {
            self.incomplete = Some(Ranked { rank, variation: new });
        }
    }

    /// `words` are those after `score`.
    fn score(&self, words: &[&str]) -> Option<Score> {
        match words {
            ["cp", value, ..] => {
                let centipawns = value.parse::<f32>().ok().filter(|cp| cp.is_finite())?;
                Some(Score::of_centipawns(centipawns * self.centipawn_factor))
            }
            ["mate", value, ..] => {
                let wins = !value.starts_with('-');
                let digits = value.trim_start_matches(['+', '-']);
                match digits.parse() {
                    Ok(plies) => Some(if wins { Score::Win(plies) } else { Score::Loss(plies) }),
                    // A bare sign, or a number that no mate has: the length is unknown.
                    Err(_) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                        Some(Score::WinRate(if wins { WinRate::WON } else { WinRate::LOST }))
                    }
                    Err(_) => None,
                }
            }
            _ => None,
        }
    }

    /// A line as far as it is legal: engines end theirs with words such as `rep_draw`.
    fn legal_part(&self, words: &[&str]) -> Vec<Move> {
        let mut end = self.position.clone();
        words
            .iter()
            .map_while(|word| end.parse_move(word).ok().inspect(|&mv| end.play(mv)))
            .collect()
    }

    fn record(&mut self, rank: u64, new: Variation) {
        let mut first_move = new.moves.first().copied();
        if rank == 1 {
            // A score alone is about the line that was last shown.
            first_move = first_move.or(self.best_move);
            self.best_move = first_move;
            if new.reported.is_some_and(|score| score.replaces(self.best_score)) {
                self.best_score = new.reported;
            }
        }
        let Some(first_move) = first_move else { return };
        let known = self.by_first_move.entry(first_move).or_default();
        if new.reported.is_none_or(|score| score.replaces(known.reported)) {
            known.reported = new.reported.or(known.reported);
            if !new.moves.is_empty() {
                known.moves = new.moves;
            }
        }
    }

    /// The best line so far, once it has a score.
    pub(crate) fn best_line(&self) -> Option<Line> {
        let best = self.by_first_move.get(&self.best_move?)?;
        let score = best.reported.or(self.best_score)?.score;
        Some(Line::new(best.moves.clone(), score, self.nodes))
    }

    /// The search's result. `answer` is the word after `bestmove`, and its move gets the score and
    /// the line that were last given for it.
    pub(crate) fn report(&mut self, answer: &str) -> Result<Report, String> {
        if let Some(Ranked { rank, variation }) = self.incomplete.take() {
            self.record(rank, variation);
        }
        let chosen = match answer {
            "win" => return Ok(Report::without_move(Score::Win(1))),
            "resign" => self.best_move,
            _ => Some(
                self.position
                    .parse_move(answer)
                    .map_err(|error| format!("answered wrongly: {error}"))?,
            ),
        };
        let Some(mv) = chosen else {
            return Ok(Report::without_move(match self.best_score {
                Some(ReportedScore { score, .. }) if score.win_rate() < WinRate::EVEN => score,
                _ => SCORE_OF_RESIGNATION,
            }));
        };
        let known =
            self.by_first_move.remove(&mv).unwrap_or(Variation { reported: None, moves: vec![mv] });
        let score = match known.reported.or(self.best_score) {
            Some(reported) => reported.score,
            None if answer == "resign" => SCORE_OF_RESIGNATION,
            None => return Err("gave no score".into()),
        };
        Ok(Report::of_line(Line::new(known.moves, score, self.nodes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `infos` has a `;` between lines.
    fn report_after(infos: &str, best: &str) -> Result<Report, String> {
        let position = Position::start();
        let mut reader = InfoReader::new(&position, 1.0);
        for line in infos.split(';') {
            reader.read(line);
        }
        reader.report(best)
    }

    #[test]
    fn the_move_chosen_has_the_last_score_and_line_given_for_it() {
        for (infos, centipawns, line) in [
            ("score cp 60 pv 7g7f 3c3d 7g7f; string score mate 1", 60, "7g7f 3c3d"),
            ("score cp 60 pv 7g7f 3c3d; score cp 999 lowerbound pv 7g7f", 60, "7g7f 3c3d"),
            ("score cp 60 pv 7g7f 3c3d; score cp -9 pv 2g2f", 60, "7g7f 3c3d"),
            ("multipv 1 score cp 60 pv 2g2f; multipv 2 score cp 50 pv 7g7f 8c8d", 50, "7g7f 8c8d"),
            ("score cp 60 pv 2g2f 8c8d; multipv 2 score cp 50 pv 1g1f", 60, "7g7f"),
            ("score cp 60; nodes 5; pv 7g7f 3c3d; score cp -9; pv 2g2f", 60, "7g7f 3c3d"),
            ("pv 7g7f 3c3d; score cp 60; pv 2g2f; score cp -9", 60, "7g7f 3c3d"),
            ("score cp 60 pv 7g7f; pv 7g7f 3c3d", 60, "7g7f 3c3d"),
            ("score cp 9 pv 7g7f 3c3d; score cp 60", 60, "7g7f 3c3d"),
            ("score cp 60; score mate soon", 60, "7g7f"),
        ] {
            let found = report_after(infos, "7g7f").unwrap().lines.remove(0);
            let found = (found.score.centipawns(), crate::info::usi_moves(&found.moves));
            assert_eq!(found, (centipawns, line.into()), "{infos}");
        }
    }

    #[test]
    fn a_mate_has_a_length_only_if_one_was_given() {
        for (value, score) in [
            ("+", Score::WinRate(WinRate::WON)),
            ("-", Score::WinRate(WinRate::LOST)),
            ("100000", Score::WinRate(WinRate::WON)),
            ("+7", Score::Win(7)),
            ("-8", Score::Loss(8)),
        ] {
            assert_eq!(
                report_after(&format!("score mate {value} pv 7g7f"), "7g7f").unwrap().score(),
                score
            );
        }
    }

    #[test]
    fn an_illegal_choice_is_an_error_whatever_the_line_was() {
        assert!(report_after("score cp 0 pv 7g7f", "7g7e").unwrap_err().contains("illegal"));
    }
}
