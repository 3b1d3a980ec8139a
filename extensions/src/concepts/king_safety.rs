//! 玉の堅さ: what shelters a king, and what endangers it. Both are counted in guards: a gold next to
//! the king is 1.

use shogi::{Color, HAND_KINDS, PieceType, Position, Square};

use super::board::{
    attacker_count, attacks_from, file_for, is_general, kind_on, neighbours, pieces_of, rank_for,
    squares_of,
};
use super::formation::Castle;

/// The golds, silvers and horses that guard the king of `color`: those within two squares of it, and
/// a gold in its camp that is tied to one of them, as the Mino's outer gold is.
pub(crate) fn guards(position: &Position, color: Color) -> Vec<Square> {
    let Some(king) = position.king(color) else { return Vec::new() };
    // A piece two ranks ahead is on its way to the attack if it is out of the camp or on the diagonal.
    let has_left = |square| {
        rank_for(color, square) + 2 == rank_for(color, king)
            && (rank_for(color, square) <= 6
                || file_for(color, square).abs_diff(file_for(color, king)) == 2)
    };
    let inner: Vec<Square> = pieces_of(position, color)
        .filter(|&(_, kind)| is_general(kind) || kind == PieceType::HORSE)
        .map(|(square, _)| square)
        .filter(|&square| square.distance(king) <= 2 && !has_left(square))
        .collect();
    let outer = squares_of(position, color, PieceType::GOLD).filter(|&gold| {
        gold.distance(king) == 3
            && rank_for(color, gold) >= 7
            && inner.iter().any(|&guard| attacks_from(position, guard).test(gold))
    });
    inner.iter().copied().chain(outer).collect()
}

/// The empty squares next to the king of `color` that no enemy piece attacks.
pub(crate) fn escape_squares(position: &Position, color: Color) -> Vec<Square> {
    let Some(king) = position.king(color) else { return Vec::new() };
    let empty = neighbours(king).and_not(position.occupied());
    empty.iter().filter(|&square| attacker_count(position, square, !color) == 0).collect()
}

/// The guards, the pawns in front, a standing castle, and the distance from the centre file. A king
/// that has entered the enemy camp is sheltered by that alone, since few pieces attack backwards.
pub(crate) fn shelter(position: &Position, color: Color) -> f32 {
    let Some(king) = position.king(color) else { return 0.0 };
    let strength = |guard: Square| match guard.distance(king) {
        _ if kind_on(position, color, guard) == Some(PieceType::HORSE) => 1.2,
        1 => 1.0,
        2 => 0.7,
        _ => 0.4,
    };
    let pawns = squares_of(position, color, PieceType::PAWN).filter(|&pawn| {
        pawn.distance(king) <= 3
            && file_for(color, pawn).abs_diff(file_for(color, king)) <= 1
            && rank_for(color, pawn) < rank_for(color, king)
    });
    let place = match rank_for(color, king) {
        ..=3 => 3.0,
        4 => 1.0,
        5..=7 => 0.0,
        _ => 0.3 + 0.15 * file_for(color, king).abs_diff(5) as f32,
    };
    let castle = if Castle::of(position, color).is_some() { 0.5 } else { 0.0 };
    guards(position, color).into_iter().map(strength).sum::<f32>()
        + 0.2 * pawns.count() as f32
        + place
        + castle
}

/// The attacked squares around the king, the enemy's footholds near it and its want of escape squares,
/// all made worse by the pieces that the enemy can drop.
pub(crate) fn danger(position: &Position, color: Color) -> f32 {
    let Some(king) = position.king(color) else { return 0.0 };
    let mut pressure = 0.0;
    for square in neighbours(king).iter() {
        let attacking = attacker_count(position, square, !color);
        if attacking > 0 {
            // The king is one of the defenders, but the last that can capture.
            let is_weak = attacking >= attacker_count(position, square, color);
            pressure += if is_weak { 0.6 } else { 0.3 };
        }
    }
    for (square, kind) in pieces_of(position, !color) {
        let is_rook_alongside = kind.demote() == PieceType::ROOK
            && rank_for(color, square) >= 7
            && rank_for(color, square).abs_diff(rank_for(color, king)) <= 1;
        if square.distance(king) <= 2 || is_rook_alongside {
            pressure += 0.5;
        }
    }
    if pressure >= 1.0 {
        pressure += 0.25 * 2_usize.saturating_sub(escape_squares(position, color).len()) as f32;
    }
    let droppable = pieces_in_hand(position, !color).min(5) as f32;
    pressure * (0.7 + 0.12 * droppable) + 0.1 * droppable
}

/// Pawns are not counted.
pub(crate) fn pieces_in_hand(position: &Position, color: Color) -> u32 {
    let kinds = HAND_KINDS.into_iter().filter(|&kind| kind != PieceType::PAWN);
    kinds.map(|kind| position.in_hand(color, kind)).sum()
}

#[test]
fn the_mino_has_three_guards_and_the_attacking_silver_is_none() {
    let position = Position::parse("4k4/9/9/9/9/5S3/9/4G1SK1/5G3 b - 1").unwrap();
    let mut found: Vec<_> = guards(&position, Color::Black).iter().map(|it| it.to_usi()).collect();
    found.sort();
    assert_eq!(found, ["3h", "4i", "5h"]);
    assert_eq!(guards(&position, Color::White), []);
}
