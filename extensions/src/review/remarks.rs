//! The sentences on a move that need the rest of the game: a mistake that is repeated, and a move
//! in a game that was already lost.

use engine::Line;
use shogi::{Move, Position};

use super::course::Course;
use super::scan::MainLine;
use super::verdict::{MateSlip, Oversight, Repeat};
use crate::Text;
use crate::commentary::sentence::without_pass;
use crate::commentary::{Sentence, Topic, quote};
use crate::language::{EN, JA};

/// "Black's P-24 (move 45)", and 45手目▲２四歩.
pub(super) fn numbered_move(position: &Position, mv: Move) -> Text {
    let (number, Text { english, japanese }) =
        (position.move_number(), quote::moves(position, &[mv]));
    Text::new(
        format!("{}'s {english} (move {number})", EN.side(position.turn())),
        format!("{number}手目{japanese}"),
    )
}

/// The range of a repeated mistake, for the move at which it is told. That has had `visits`.
pub(super) fn on_repeat(game: &MainLine, repeat: Repeat, visits: u64) -> Sentence {
    // A move is quoted from the last position, since in the first it may be written with 同.
    let last = game.position(repeat.last);
    let (from, to) = (game.position(repeat.first).move_number(), last.move_number());
    let count = (repeat.last - repeat.first) / 2 + 1;
    let (side, side_ja) = (EN.side(last.turn()), JA.side(last.turn()));
    let Text { english, japanese } = match repeat.oversight {
        Oversight::Mate(MateSlip::Missed) => Text::new(
            format!("{side} missed a mate {count} moves running"),
            format!("{side_ja}は{count}回続けて詰みを逃しました"),
        ),
        Oversight::Mate(MateSlip::Allowed) => Text::new(
            format!("{side} allowed a mate {count} moves running"),
            format!("{side_ja}は{count}回続けて自玉の詰みを見落としました"),
        ),
        Oversight::Chance(mv) => {
            let mv = quote::moves(&last, &[mv]);
            Text::new(
                format!("{side} missed {} {count} moves running", mv.english),
                format!("{side_ja}は{}を指す機会を{count}回続けて逃しました", mv.japanese),
            )
        }
        Oversight::Threat(mv) => {
            let mv = quote::moves(&game.position(repeat.last + 1), &[mv]);
            Text::new(
                format!("{side} allowed {} {count} moves running", mv.english),
                format!("{side_ja}は{count}回続けて{}の機会を与えました", mv.japanese),
            )
        }
    };
    let text = Text::new(
        format!("From move {from} to move {to}, {english}."),
        format!("{from}手目から{to}手目まで、{japanese}。"),
    );
    Sentence::searched(Topic::Alternative, &game.position(repeat.told_at), text, visits)
}

/// That position `index` is lost and where it was lost, and that `better` would have held out longer.
pub(super) fn on_lost_position(
    game: &MainLine,
    course: &Course,
    index: usize,
    better: &Line,
) -> Vec<Sentence> {
    let position = game.position(index);
    let side = position.turn();
    let percent = course.rate(side, index).percent();
    let mut lost = Text::new(
        format!("{} is already lost here ({percent}% at best).", EN.side(side)),
        format!("ここではすでに{}の敗勢です（最善でも勝率{percent}%）。", JA.side(side)),
    );
    if let Some(cause) = course.losing_move(side, index) {
        let mv = numbered_move(&game.position(cause), game.moves[cause]);
        lost.english += &format!(" The damage was done by {}.", mv.english);
        lost.japanese += &format!("形勢を損ねたのは{}でした。", mv.japanese);
    } else if let Some(level) = course.last_level_position(side, index) {
        let number = game.position(level).move_number();
        lost.english += &format!(" The game has been slipping away since move {number}.");
        lost.japanese += &format!("{number}手目のあたりから、少しずつ形勢を損ねました。");
    }
    let mv = quote::moves(&position, &better.moves[..1]);
    let resistance = Text::new(
        format!("{} would have resisted better.", mv.english),
        format!("粘るなら{}でした。", mv.japanese),
    );
    vec![
        Sentence::searched(Topic::Standing, &position, lost, better.visits),
        Sentence::searched(Topic::Best, &position, resistance, better.visits)
            .with_line(without_pass(&better.moves))
            .with_squares(vec![better.moves[0].to_sq()]),
    ]
}
