//! Reading an outside engine's `info` lines.

use std::collections::HashMap;

use engine::{Line, Report, Score, WinRate};
use shogi::{Move, Position};

/// The score of an engine that resigns without giving one.
const SCORE_OF_RESIGNATION: Score = Score::WinRate(WinRate::new(1e-4));

#[derive(Clone, Copy)]
struct Rating {
    score: Score,
    /// The score is not a mere bound.
    exact: bool,
}

impl Rating {
    /// A bound does not replace an exact score.
    fn replaces(self, old: Option<Self>) -> bool {
        self.exact || old.is_none_or(|old| !old.exact)
    }
}

/// What was said about one line of play. Either the rating or the moves may be missing.
#[derive(Default)]
struct Statement {
    rating: Option<Rating>,
    moves: Vec<Move>,
}

/// What the `info` lines of one search have said.
pub(super) struct Findings<'a> {
    position: &'a Position,
    /// Takes the engine's centipawns to the usual scale.
    scale: f32,
    nodes: u64,
    /// The latest word on each first move.
    by_move: HashMap<Move, Statement>,
    /// The latest first move and rating of the best line.
    leader: Option<Move>,
    last: Option<Rating>,
    /// A score or a line, with its `multipv`, whose other half may come on the next `info` line.
    half: Option<(u64, Statement)>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(position: &'a Position, scale: f32) -> Self {
        Self {
            position,
            scale,
            nodes: 0,
            by_move: HashMap::new(),
            leader: None,
            last: None,
            half: None,
        }
    }

    pub(super) fn read(&mut self, line: &str) {
        let words: Vec<&str> =
            line.split_whitespace().take_while(|&word| word != "string").collect();
        let after =
            |key: &str| words.iter().position(|&word| word == key).map(|at| &words[at + 1..]);
        let number = |key| after(key)?.first()?.parse::<u64>().ok();
        self.nodes = number("nodes").unwrap_or(self.nodes);
        let exact = after("lowerbound").or(after("upperbound")).is_none();
        let rating =
            after("score").and_then(|words| self.score(words)).map(|score| Rating { score, exact });
        let moves = self.legal_part(after("pv").unwrap_or_default());
        let (rank, mut new) = (number("multipv").unwrap_or(1).max(1), Statement { rating, moves });
        if new.rating.is_none() && new.moves.is_empty() {
            return;
        }
        match self.half.take() {
            Some((of, half)) if of == rank && half.moves.is_empty() && new.rating.is_none() => {
                new.rating = half.rating;
            }
            Some((of, half)) if of == rank && half.rating.is_none() && new.moves.is_empty() => {
                new.moves = half.moves;
            }
            Some((of, half)) => self.record(of, half),
            None => {}
        }
        if new.rating.is_some() && !new.moves.is_empty() {
            self.record(rank, new);
        } else {
            self.half = Some((rank, new));
        }
    }

    fn score(&self, words: &[&str]) -> Option<Score> {
        match words {
            ["cp", value, ..] => {
                let centipawns = value.parse::<f32>().ok().filter(|cp| cp.is_finite())?;
                Some(Score::of_centipawns(centipawns * self.scale))
            }
            ["mate", value, ..] => {
                let (wins, digits) =
                    (!value.starts_with('-'), value.trim_start_matches(['+', '-']));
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

    fn record(&mut self, rank: u64, new: Statement) {
        let mut mv = new.moves.first().copied();
        if rank == 1 {
            // A score alone is about the line that was last shown.
            mv = mv.or(self.leader);
            self.leader = mv;
            self.last = new.rating.filter(|rating| rating.replaces(self.last)).or(self.last);
        }
        let Some(mv) = mv else { return };
        let known = self.by_move.entry(mv).or_default();
        if new.rating.is_none_or(|rating| rating.replaces(known.rating)) {
            known.rating = new.rating.or(known.rating);
            if !new.moves.is_empty() {
                known.moves = new.moves;
            }
        }
    }

    /// The word after `bestmove`, with the score and the line that were last given for it.
    pub(super) fn conclude(mut self, best: &str) -> Result<Report, String> {
        if let Some((rank, half)) = self.half.take() {
            self.record(rank, half);
        }
        let chosen = match best {
            "win" => return Ok(Report::without_move(Score::Win(1))),
            "resign" => self.leader,
            _ => Some(
                self.position
                    .parse_move(best)
                    .map_err(|error| format!("answered wrongly: {error}"))?,
            ),
        };
        let Some(mv) = chosen else {
            let score =
                self.last.map(|last| last.score).filter(|score| score.win_rate() < WinRate::EVEN);
            return Ok(Report::without_move(score.unwrap_or(SCORE_OF_RESIGNATION)));
        };
        let known = self.by_move.remove(&mv).unwrap_or(Statement { rating: None, moves: vec![mv] });
        let score = match known.rating.or(self.last) {
            Some(rating) => rating.score,
            None if best == "resign" => SCORE_OF_RESIGNATION,
            None => return Err("gave no score".into()),
        };
        Ok(Report::of_line(Line::new(known.moves, score, self.nodes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `infos` has a `;` between lines.
    fn conclude(infos: &str, best: &str) -> Result<Report, String> {
        let position = Position::start();
        let mut findings = Findings::new(&position, 1.0);
        infos.split(';').for_each(|line| findings.read(line));
        findings.conclude(best)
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
            let found = conclude(infos, "7g7f").unwrap().lines.remove(0);
            let found = (found.score.centipawns(), crate::info::join(&found.moves));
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
                conclude(&format!("score mate {value} pv 7g7f"), "7g7f").unwrap().score(),
                score
            );
        }
    }

    #[test]
    fn an_illegal_choice_is_an_error_whatever_the_line_was() {
        assert!(conclude("score cp 0 pv 7g7f", "7g7e").unwrap_err().contains("illegal"));
    }
}
