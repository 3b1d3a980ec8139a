//! Remarks as sentences. Each language has its own file, and words a fact in its own way.

mod english;
mod japanese;

use shogi::{Color, Move, Position};

use super::Remark;
use crate::Language;
use crate::language::percent;

/// The most moves quoted from one line.
const QUOTED: usize = 5;

/// The side that stands better, its win rate, and by how much: 0 is level and 4 is winning.
/// The steps are ShogiHome's 200, 400, 600 and 1500 centipawns.
fn lead(position: &Position, win_rate: f32) -> (Color, u32, usize) {
    let (side, rate) = if win_rate >= 0.5 {
        (position.turn(), win_rate)
    } else {
        (!position.turn(), 1.0 - win_rate)
    };
    (side, percent(rate), [0.583, 0.661, 0.731, 0.924].iter().filter(|&&step| rate >= step).count())
}

fn first(moves: &[Move], count: usize) -> &[Move] {
    &moves[..moves.len().min(count)]
}

/// The position after the other side has passed.
fn passed(position: &Position) -> Position {
    position.after_pass().expect("a threat follows a pass")
}

pub(super) fn say(remark: &Remark, position: &Position, language: Language) -> String {
    match language {
        Language::English => english::say(remark, position),
        _ => language.for_position(position).with_sides(&japanese::say(remark, position)),
    }
}
