//! 形勢判断: the four parts by which a position is judged.

use shogi::{Color, HAND_KINDS, Position};

use super::activity::activity;
use super::board::pieces_of;
use super::king_safety::{danger, pieces_in_hand, shelter};
use super::material::worth;
use crate::Language;

/// The leads, each in its part's own unit, that are shown as tanh(1), or 0.76.
const MATERIAL_SCALE_PAWNS: f32 = 24.0;
const SAFETY_SCALE_GUARDS: f32 = 5.0;
const ACTIVITY_SCALE_SQUARES: f32 = 30.0;
/// What the turn is worth before anything has been exchanged.
const MIN_TURN: f32 = 0.05;

/// Each part is from -1 to 1, from Black's side.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Balance {
    pub(crate) material: f32,
    pub(crate) king_safety: f32,
    pub(crate) activity: f32,
    pub(crate) turn: f32,
}

impl Balance {
    pub(crate) fn of(position: &Position) -> Self {
        let lead = |part: fn(&Position, Color) -> f32, scale: f32| {
            ((part(position, Color::Black) - part(position, Color::White)) / scale).tanh()
        };
        let turn = worth_of_the_turn(position);
        Self {
            material: lead(material, MATERIAL_SCALE_PAWNS),
            king_safety: lead(king_safety, SAFETY_SCALE_GUARDS),
            activity: lead(activity, ACTIVITY_SCALE_SQUARES),
            turn: if position.turn() == Color::Black { turn } else { -turn },
        }
    }

    /// The same judgement from the side of `color`.
    pub(crate) fn for_side(self, color: Color) -> Self {
        let sign = if color == Color::Black { 1.0 } else { -1.0 };
        Self {
            material: sign * self.material,
            king_safety: sign * self.king_safety,
            activity: sign * self.activity,
            turn: sign * self.turn,
        }
    }
}

/// The name of each part of the judgement, with Black's lead in it from -1 to 1.
pub fn balance_in_words(position: &Position, language: Language) -> [(&'static str, f32); 4] {
    let Balance { material, king_safety, activity, turn } = Balance::of(position);
    [
        (language.pick("Material", "駒の損得"), material),
        (language.pick("King safety", "玉の堅さ"), king_safety),
        (language.pick("Activity", "駒の働き"), activity),
        (language.pick("The move", "手番"), turn),
    ]
}

/// On the board and in hand, in pawns.
fn material(position: &Position, color: Color) -> f32 {
    let others =
        pieces_of(position, color).filter(|&(square, _)| Some(square) != position.king(color));
    let on_board: i32 = others.map(|(_, kind)| worth(kind)).sum();
    let in_hand: i32 =
        HAND_KINDS.into_iter().map(|kind| position.in_hand(color, kind) as i32 * worth(kind)).sum();
    (on_board + in_hand) as f32
}

fn king_safety(position: &Position, color: Color) -> f32 {
    shelter(position, color) - danger(position, color)
}

/// It grows as the kings come under attack and the hands fill. A side in check has no use of it.
fn worth_of_the_turn(position: &Position) -> f32 {
    if position.in_check() {
        return 0.0;
    }
    let sharpness = |color| danger(position, color) + 0.3 * pieces_in_hand(position, color) as f32;
    MIN_TURN + (1.0 - MIN_TURN) * (Color::iter().map(sharpness).sum::<f32>() / 12.0).tanh()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The board turned round, with the colours and the turn exchanged.
    fn with_colours_swapped(position: &Position) -> Position {
        let swap_case = |c: char| {
            if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() }
        };
        let sfen = position.sfen();
        let fields: Vec<&str> = sfen.split(' ').collect();
        let cells = fields[0].split_inclusive(|c| c != '+');
        let board: String = cells.collect::<Vec<_>>().into_iter().rev().collect();
        let [board, hands] =
            [&board, fields[2]].map(|text| text.chars().map(swap_case).collect::<String>());
        let turn = if position.turn() == Color::Black { 'w' } else { 'b' };
        Position::parse(&format!("{board} {turn} {hands} {}", fields[3])).unwrap()
    }

    fn parts(balance: Balance) -> [f32; 4] {
        [balance.material, balance.king_safety, balance.activity, balance.turn]
    }

    #[test]
    fn swapping_the_colours_negates_every_part() {
        for position in shogi::random_positions(18).take(2000) {
            let swapped = Balance::of(&with_colours_swapped(&position)).for_side(Color::White);
            for (part, twin) in parts(Balance::of(&position)).into_iter().zip(parts(swapped)) {
                assert!(part.abs() <= 1.0 && (part - twin).abs() < 1e-4, "{}", position.sfen());
            }
        }
    }

    #[test]
    fn each_part_favours_the_side_that_has_it() {
        let of = |text| Balance::of(&Position::parse(text).unwrap());
        assert_eq!(parts(of("startpos")), [0.0, 0.0, 0.0, MIN_TURN]);
        assert!(of("4k4/9/9/9/9/9/9/9/4K4 b s 1").material < 0.0);
        assert!(of("4k4/9/9/gsg6/9/9/6PPP/4G1SK1/5G1NL b - 1").king_safety > 0.5);
        assert!(of("startpos moves 7g7f").activity > 0.0);
        assert!(of("4k4/9/4P4/9/9/9/4p4/9/4K4 w RGSrgs 1").turn < -0.4);
    }
}
