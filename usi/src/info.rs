//! `info` lines and the answer to `go`.

use engine::{Decision, Report, Score, WinRate};
use shogi::Move;

use crate::Options;

/// Hosts take larger scores for mates.
const MAX_CENTIPAWNS: f32 = 9000.0;

pub(crate) fn join(moves: &[Move]) -> String {
    moves.iter().map(|mv| mv.to_usi()).collect::<Vec<_>>().join(" ")
}

/// Formats the reports of one search.
pub(crate) struct Info {
    scale: f32,
    lines: usize,
    /// Never decreases, since some hosts discard shallower lines.
    depth: usize,
}

impl Info {
    pub(crate) fn new(options: &Options) -> Self {
        Self { scale: options.eval_coef.get() as f32, lines: options.multi_pv.count(), depth: 1 }
    }

    fn score(&self, score: Score) -> String {
        match score {
            Score::Win(plies) => format!("mate {plies}"),
            Score::Loss(plies) => format!("mate -{plies}"),
            Score::WinRate(rate) => {
                format!(
                    "cp {}",
                    (self.scale * (rate.get() / rate.for_opponent().get()).ln())
                        .clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS)
                        .round() as i32
                )
            }
        }
    }

    /// One complete line for each principal variation.
    pub(crate) fn lines(&mut self, report: &Report) -> String {
        self.depth = self.depth.max(report.lines.first().map_or(0, |line| line.moves.len()));
        let (nodes, time) = (report.playouts, report.elapsed);
        let common = format!(
            "info depth {} seldepth {} time {} nodes {nodes} nps {} hashfull {}",
            self.depth,
            self.depth.max(report.deepest),
            time.as_millis(),
            (nodes as f64 / time.as_secs_f64().max(1e-3)) as u64,
            report.fill,
        );
        let ending = match report.decision() {
            Decision::Play(_) => None,
            Decision::Declare | Decision::Resign => Some(report.score()),
        };
        let lines = (1..=self.lines).zip(&report.lines);
        let lines = lines.map(|(rank, line)| {
            format!(
                "{common} multipv {rank} score {} pv {}",
                self.score(line.score),
                join(&line.moves)
            )
        });
        lines
            .chain(ending.map(|score| format!("{common} multipv 1 score {}", self.score(score))))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// `bestmove`, resigning below the win rate `least`.
pub(crate) fn best_move(report: &Report, least: WinRate) -> String {
    match (report.decision(), report.lines.first()) {
        (Decision::Declare, _) => "bestmove win".into(),
        (_, Some(line)) if line.score.win_rate() >= least => match line.moves[..] {
            [mv, reply, ..] => format!("bestmove {mv} ponder {reply}"),
            _ => format!("bestmove {}", line.moves[0]),
        },
        _ => "bestmove resign".into(),
    }
}

pub(crate) fn mate_progress(progress: &mate::Progress, time: std::time::Duration) -> String {
    let counts = format!(
        "info time {} nodes {} hashfull {}",
        time.as_millis(),
        progress.nodes,
        progress.fill
    );
    match progress.line {
        [] => counts,
        line => format!("{counts} multipv 1 score mate {} pv {}", line.len(), join(line)),
    }
}
