//! What is searched in a game, and stored so that it need not be searched again. It holds no words
//! and no habits, so those can change without a new search.

use serde::{Deserialize, Serialize};
use shogi::record::Record;

use crate::Error;
use crate::analysis::{Analyst, Request, map_in_parallel};
use crate::commentary::{Ideas, ThreatKind};
use crate::review::{Judgement, MateSlip, judge_game};

/// The first pass's playouts for a position, on the embedded network. Doubtful moves get ten times as many.
pub const DEFAULT_PLAYOUTS: u64 = 40;
/// A move that loses this much win rate is counted as a mistake.
const MIN_LOSS_OF_MISTAKE: f32 = 0.1;
/// With a lower win rate there is too little to lose, so the move is not counted at all.
const MIN_RATE_AT_STAKE: f32 = 0.15;

/// The findings on each move of a game's main line.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AnalysedGame {
    pub(super) moves: Vec<AnalysedMove>,
}

/// Moves are in USI notation.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct AnalysedMove {
    /// The mover's win rate before it, allowing for any handicap.
    pub rate: f32,
    pub loss: f32,
    /// An index into [`crate::concepts::Phase::ALL`].
    pub phase: usize,
    pub best: String,
    /// The opponent's first moves in the best play after it.
    pub answers: Vec<String>,
    /// The length of the mate that the mover had.
    pub mate: Option<usize>,
    pub misses_mate: bool,
    pub allows_mate: bool,
    /// The first move of what the opponent threatened.
    pub threat: Option<String>,
    /// The concepts of the best move.
    pub ideas: Vec<String>,
    /// What would make it a mistake: one of the commentary's causes.
    pub cause: Option<String>,
    /// The pawns' worth that the mover wins by force, or loses, after the best move and after this one.
    pub material: [i32; 2],
}

impl AnalysedMove {
    fn new(
        analyst: &mut dyn Analyst,
        position: &shogi::Position,
        judgement: &Judgement,
        request: Request,
    ) -> Result<Self, Error> {
        let Judgement { best, played, mating_threat, slip, .. } = judgement;
        let mate = mating_threat
            .as_ref()
            .filter(|it| it.kind == ThreatKind::Mate && it.by == position.turn());
        let mut analysed = Self {
            rate: judgement.levelled_rate.get(),
            loss: judgement.loss,
            phase: judgement.phase as usize,
            best: best.moves[0].to_usi(),
            answers: played.moves.iter().skip(1).step_by(2).take(2).map(|mv| mv.to_usi()).collect(),
            mate: mate.map(|mate| mate.line.len()),
            misses_mate: *slip == Some(MateSlip::Missed),
            allows_mate: *slip == Some(MateSlip::Allowed),
            ..Self::default()
        };
        if analysed.is_at_stake() && mate.is_none() {
            analyst.forget();
            let ideas =
                Ideas::find(analyst, position, [best, played], mating_threat.as_ref(), request)?;
            analysed.threat = ideas.threat.map(|mv| mv.to_usi());
            analysed.ideas = ideas.of_best.into_iter().map(Into::into).collect();
            analysed.cause = ideas.cause.map(Into::into);
            analysed.material = ideas.material;
        }
        Ok(analysed)
    }

    pub(super) fn is_at_stake(&self) -> bool {
        self.rate >= MIN_RATE_AT_STAKE
    }

    pub(super) fn is_mistake(&self) -> bool {
        self.is_at_stake() && self.loss >= MIN_LOSS_OF_MISTAKE
    }
}

impl AnalysedGame {
    /// Searches both sides' moves, on a thread for each of `analysts`.
    ///
    /// # Errors
    /// The game is too long, the request was stopped, or the backend or the judge failed.
    pub fn new(
        analysts: &mut [Box<dyn Analyst>],
        record: &Record,
        request: Request,
    ) -> Result<Self, Error> {
        let judgements =
            Vec::from_iter(judge_game(analysts, record, request)?.into_iter().enumerate());
        let (start, moves) = (record.start(), record.moves());
        let moves = map_in_parallel(analysts, &judgements, |analyst, (index, judgement)| {
            AnalysedMove::new(analyst, &start.after_line(&moves[..*index]), judgement, request)
        })?;
        request.fail_if_stopped()?;
        Ok(Self { moves })
    }

    /// Whether one that was read back can be that of `record`.
    pub fn fits(&self, record: &Record) -> bool {
        self.moves.len() == record.moves().len() && self.moves.iter().all(|mv| mv.phase < 3)
    }
}
