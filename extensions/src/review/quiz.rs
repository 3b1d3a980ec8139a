//! "Try it yourself": a judgement of every legal move, so that any good one is right.

use engine::{Line, Score, WinRate};
use shogi::{Move, Position};

use super::loss::LossScale;
use crate::Error;
use crate::analysis::{Analyst, Prover, Request};
use crate::commentary::{Explanation, MAX_LOSS_OF_GOOD_MOVE};

/// The playouts with which every move is first looked at.
const FIRST_LOOK_PLAYOUTS: u64 = 12;
/// So many of the moves that then look best are searched properly.
const PROPERLY_SEARCHED_MOVES: usize = 6;
/// The position's own search's best moves are among those, whatever the first look said.
const TRUSTED_BEST_MOVES: usize = 3;
/// A right answer never loses more win rate than this.
const MAX_LOSS_OF_RIGHT_ANSWER: f32 = 0.05;

/// One legal move.
pub(super) struct Answer {
    pub(super) line: Line,
    pub(super) is_right: bool,
}

/// Every legal move of a position, and whether it is right.
pub struct Quiz {
    pub(super) answers: Vec<Answer>,
    /// Only a move that is proved to mate is right.
    pub(super) is_mate: bool,
}

impl Quiz {
    /// `played` is the game's move, which is wrong. A move in the explanation's tree keeps the
    /// score that it has there, so that a page never gives one move two scores.
    pub(super) fn judge_every_move(
        analyst: &mut dyn Analyst,
        explanation: &Explanation,
        played: &Line,
        scale: LossScale,
        request: Request,
    ) -> Result<Self, Error> {
        let Explanation { position, assessment, .. } = explanation;
        let best =
            line_in_tree(explanation, assessment.lines[0].moves[0]).unwrap_or(&assessment.lines[0]);
        let mut others = position.legal_moves().to_vec();
        others.retain(|&mv| mv != best.moves[0] && mv != played.moves[0]);

        let is_mate =
            matches!(best.score, Score::Win(_)) && analyst.prover().has_mate(position, request);
        let mut answers = if is_mate {
            others
                .iter()
                .map(|&mv| answer_to_mate(analyst.prover(), position, mv, request))
                .collect()
        } else {
            let loss = |line: &Line| {
                scale.loss(position.turn(), best.score.win_rate(), line.score.win_rate())
            };
            let max_loss = tolerance(loss(played));
            searched_answers(analyst, explanation, &others, |line| loss(line) <= max_loss, request)?
        };
        answers.push(Answer { line: best.clone(), is_right: true });
        answers.push(Answer { line: played.clone(), is_right: false });
        Ok(Self { answers, is_mate })
    }
}

/// What a right answer may lose: about a quarter of what the game's move lost, and never half of it.
fn tolerance(loss_of_played: f32) -> f32 {
    let least = MAX_LOSS_OF_GOOD_MOVE.min(loss_of_played / 2.0);
    (loss_of_played / 4.0).clamp(least, MAX_LOSS_OF_RIGHT_ANSWER)
}

fn line_in_tree(explanation: &Explanation, mv: Move) -> Option<&Line> {
    let branch =
        explanation.tree.as_ref()?.iter().find(|branch| !branch.pass && branch.mv() == mv)?;
    Some(&branch.line)
}

fn answer_to_mate(prover: &mut Prover, position: &Position, mv: Move, request: Request) -> Answer {
    let after = position.after(mv);
    let rest = if !after.in_check() {
        None
    } else if after.legal_moves().is_empty() {
        Some(Vec::new())
    } else {
        prover.mated_line(&after, request)
    };
    let is_right = rest.is_some();
    let moves = [vec![mv], rest.unwrap_or_default()].concat();
    let score =
        if is_right { Score::Win(moves.len() as u16) } else { Score::WinRate(WinRate::LOST) };
    Answer { line: Line::new(moves, score, 0), is_right }
}

fn searched_answers(
    analyst: &mut dyn Analyst,
    explanation: &Explanation,
    moves: &[Move],
    is_right: impl Fn(&Line) -> bool,
    request: Request,
) -> Result<Vec<Answer>, Error> {
    let Explanation { position, assessment, .. } = explanation;
    let mut lines = Vec::new();
    for &mv in moves {
        let after =
            analyst.search(&position.after(mv), request.with_playouts(FIRST_LOOK_PLAYOUTS))?;
        lines.push(after.preceded_by(mv));
    }
    let priority = |line: &Line| {
        let mut trusted = assessment.lines.iter().take(TRUSTED_BEST_MOVES);
        line.score.win_rate().get() + f32::from(trusted.any(|best| best.moves[0] == line.moves[0]))
    };
    lines.sort_by(|a, b| priority(b).total_cmp(&priority(a)));

    let mut answers = Vec::new();
    for (rank, first_look) in lines.into_iter().enumerate() {
        let mv = first_look.moves[0];
        let line = match line_in_tree(explanation, mv) {
            Some(shown) => shown.clone(),
            None if rank < PROPERLY_SEARCHED_MOVES => {
                analyst.assess_move(position, mv, request.divided_by(2))?
            }
            // No move is called right on the first look alone.
            None if is_right(&first_look) => {
                analyst.assess_move(position, mv, request.divided_by(10))?
            }
            None => first_look,
        };
        answers.push(Answer { is_right: is_right(&line), line });
    }
    Ok(answers)
}
