//! Checking what an outside judge claims against the rules.

use engine::{Limits, Line, Score};
use shogi::{EnteringKingRule, Position};

use crate::{Assessment, Desk, Error};

/// So many plies at the end of a mate are checked by trying every move.
const CHECKED_PLIES: usize = 3;
/// What is left of a mate that does not hold.
const NEARLY_SURE: f32 = 1.0 - 1e-4;

impl Desk {
    /// The judge's assessment of a game that is not over, without the claims that are false.
    pub(super) fn checked(
        &mut self,
        position: &Position,
        playouts: u64,
        mut claimed: Assessment,
    ) -> Result<Assessment, Error> {
        let rule = self.search.engine.settings().rules.entering_king;
        if let Some(best) = claimed.lines.first_mut() {
            if is_false_mate(position, best, rule) {
                best.score = Score::WinRate(engine::WinRate::new(
                    best.score.win_rate().get().clamp(1.0 - NEARLY_SURE, NEARLY_SURE),
                ));
                claimed.score = best.score;
            }
            return Ok(claimed);
        }
        let limits = Limits::nodes(playouts.clamp(1, 1000));
        match claimed.score {
            Score::Win(_) if position.can_declare(rule) => Ok(claimed),
            // It was not told of this game's rule, and goes by the usual one.
            Score::Win(_) if position.can_declare(EnteringKingRule::default()) => {
                self.search(position, &limits)
            }
            Score::Win(_) => Err(Error::Judge(format!(
                "the engine {} made an illegal declaration of a win in {}",
                self.judge(),
                position.sfen()
            ))),
            // It resigned without naming a move, so the move is ours.
            score => {
                let mut ours = self.search(position, &limits)?;
                ours.lines.truncate(1);
                if let Some(line) = ours.lines.first_mut() {
                    line.score = Score::WinRate(engine::WinRate::new(
                        score.win_rate().get().max(1.0 - NEARLY_SURE),
                    ));
                    ours.score = line.score;
                }
                Ok(ours)
            }
        }
    }
}

/// Whether `line` claims a mate, and goes far enough to show that there is none.
fn is_false_mate(position: &Position, line: &Line, rule: EnteringKingRule) -> bool {
    let (Score::Win(plies) | Score::Loss(plies)) = line.score else { return false };
    let plies = usize::from(plies);
    if plies == 0 {
        return true;
    }
    let followed = plies.saturating_sub(CHECKED_PLIES).max(1);
    let Some(moves) = line.moves.get(..followed) else { return false };
    let (mut end, left) = (position.after_line(moves), plies - followed);
    if matches!(line.score, Score::Win(_)) == (end.turn() == position.turn()) {
        !wins_within(&mut end, left, rule)
    } else {
        !loses_within(&mut end, left, rule)
    }
}

/// Whether the side to move mates or declares within `plies`, with checks or without.
fn wins_within(position: &mut Position, plies: usize, rule: EnteringKingRule) -> bool {
    plies > 0
        && (position.can_declare(rule)
            || position.legal_moves().iter().any(|&mv| {
                position.play(mv);
                let wins = loses_within(position, plies - 1, rule);
                position.undo();
                wins
            }))
}

fn loses_within(position: &mut Position, plies: usize, rule: EnteringKingRule) -> bool {
    position.legal_moves().iter().all(|&mv| {
        position.play(mv);
        let loses = wins_within(position, plies.saturating_sub(1), rule);
        position.undo();
        loses
    })
}

#[test]
fn a_mate_is_false_only_if_its_line_shows_so() {
    let (gold, brinkmate) = ("4k4/9/4P4/9/9/9/9/9/4K4 b G 1", "4k4/9/9/4P4/9/9/9/9/4K4 b 3G 1");
    for (start, moves, score, is_false) in [
        (gold, "G*5b", Score::Win(1), false),
        (gold, "G*5b", Score::Win(3), false),
        (gold, "G*4b", Score::Win(1), true),
        (gold, "G*5b", Score::Win(0), true),
        (brinkmate, "5d5c+", Score::Win(3), false),
        (&format!("{brinkmate} moves 5d5c+"), "5a4a", Score::Loss(2), false),
        ("startpos", "7g7f", Score::Win(3), true),
        ("startpos", "7g7f", Score::Loss(4), true),
        ("startpos", "7g7f 3c3d", Score::Win(5), true),
        ("startpos", "7g7f", Score::Win(5), false),
    ] {
        let position = Position::parse(start).unwrap();
        let moves = moves.split(' ').map(|mv| shogi::Move::from_usi(mv).unwrap()).collect();
        let line = Line::new(moves, score, 1);
        assert_eq!(
            is_false_mate(&position, &line, Default::default()),
            is_false,
            "{start} {line:?}"
        );
    }
}
