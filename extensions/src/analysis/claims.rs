//! Checking a mate that another engine claims, by trying every move.

use engine::{Line, Score};
use shogi::{EnteringKingRule, Position};

/// So many plies at the end of a mate are checked.
const CHECKED_PLIES: usize = 3;

/// Whether `line` claims a mate, and goes far enough to show that there is none.
pub(super) fn is_false_mate(position: &Position, line: &Line, rule: EnteringKingRule) -> bool {
    let (Score::Win(plies) | Score::Loss(plies)) = line.score else { return false };
    let plies = usize::from(plies);
    if plies == 0 {
        return true;
    }
    let followed = plies.saturating_sub(CHECKED_PLIES).max(1);
    let Some(moves) = line.moves.get(..followed) else { return false };
    let mut end = position.after_line(moves);
    let left = plies - followed;
    let winner =
        if matches!(line.score, Score::Win(_)) { position.turn() } else { !position.turn() };
    if end.turn() == winner {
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

/// Whether every move of the side to move lets the other side win, within `plies` in all.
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
