//! `info` lines and the answer to `go`.

use engine::{Decision, Report, Score, WinRate};
use shogi::Move;

use crate::Options;

/// Hosts take larger scores for mates.
const MAX_CENTIPAWNS: f32 = 9000.0;

/// The moves in USI notation, with spaces between them.
pub(crate) fn usi_moves(moves: &[Move]) -> String {
    moves.iter().map(|mv| mv.to_usi()).collect::<Vec<_>>().join(" ")
}

/// Formats the reports of one search.
pub(crate) struct InfoFormatter {
    eval_coef: f32,
    multi_pv: usize,
    /// The greatest depth so far. A smaller one is never sent, since some hosts discard such lines.
    depth: usize,
}

impl InfoFormatter {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            eval_coef: options.eval_coef.get() as f32,
            multi_pv: options.multi_pv.as_usize(),
            depth: 1,
        }
    }

    fn score(&self, score: Score) -> String {
        match score {
            Score::Win(plies) => format!("mate {plies}"),
            Score::Loss(plies) => format!("mate -{plies}"),
            Score::WinRate(rate) => {
                let odds = rate.get() / rate.for_opponent().get();
                let centipawns =
                    (self.eval_coef * odds.ln()).clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS);
                format!("cp {}", centipawns.round() as i32)
            }
        }
    }

    /// One complete line for each principal variation. With no move to play, one line has the score.
    pub(crate) fn lines(&mut self, report: &Report) -> String {
        self.depth = self.depth.max(report.lines.first().map_or(0, |line| line.moves.len()));
        let common = format!(
            "info depth {} seldepth {} time {} nodes {} nps {} hashfull {}",
            self.depth,
            self.depth.max(report.deepest),
            report.elapsed.as_millis(),
            report.playouts,
            (report.playouts as f64 / report.elapsed.as_secs_f64().max(1e-3)) as u64,
            report.fill,
        );
        if report.lines.is_empty() {
            return format!("{common} multipv 1 score {}", self.score(report.score()));
        }
        let mut lines = Vec::new();
        for (rank, line) in (1..=self.multi_pv).zip(&report.lines) {
            let score = self.score(line.score);
            lines.push(format!(
                "{common} multipv {rank} score {score} pv {}",
                usi_moves(&line.moves)
            ));
        }
        lines.join("\n")
    }
}

/// The `bestmove` line. It resigns if the best move's win rate is less than `resign_below`.
pub(crate) fn best_move(report: &Report, resign_below: WinRate) -> String {
    match (report.decision(), report.lines.first()) {
        (Decision::Declare, _) => "bestmove win".into(),
        (_, Some(line)) if line.score.win_rate() >= resign_below => match line.moves[..] {
            [mv, reply, ..] => format!("bestmove {mv} ponder {reply}"),
            _ => format!("bestmove {}", line.moves[0]),
        },
        _ => "bestmove resign".into(),
    }
}

/// The `info` line of `go mate`.
pub(crate) fn mate_progress(progress: &mate::Progress, time: std::time::Duration) -> String {
    let counts = format!(
        "info time {} nodes {} hashfull {}",
        time.as_millis(),
        progress.nodes,
        progress.fill
    );
    match progress.line {
        [] => counts,
        line => format!("{counts} multipv 1 score mate {} pv {}", line.len(), usi_moves(line)),
    }
}
