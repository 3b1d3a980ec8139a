//! What draws a person to a move, whether or not it is good.

use shogi::{Move, Piece, PieceType, Position, Square, attacks, coordinates};

/// The habits, in the order of [`habits_of`].
pub(super) const NAMES: [&str; 12] = [
    "captures",
    "captures_more_than_a_pawn",
    "takes_last_mover",
    "checks",
    "promotes",
    "drops",
    "retreats",
    "moves_king",
    "moves_same_piece_again",
    "attacks_a_piece",
    "near_last_move",
    "near_enemy_king",
];

/// A number for each of [`NAMES`].
pub(super) type Habits = [f32; NAMES.len()];

/// How far the legal move `mv` shows each habit, from 0 to 1.
pub(super) fn habits_of(position: &Position, mv: Move) -> Habits {
    let (mover, kind, to) = (position.turn(), position.mover_of(mv), mv.to_sq());
    let from = (!mv.is_drop()).then(|| mv.from_sq());
    let captured = position.captured_by(mv);
    let last_square = position.last_move().map(Move::to_sq);
    let own_last_square = position.moves().nth_back(1).flatten().map(Move::to_sq);
    let rank = |square| coordinates(square, mover).1;
    let reach = attacks(Piece::from_parts(mover, kind), to, position.occupied());
    let attacks_a_piece = (reach & position.occupied_by(!mover))
        .iter()
        .filter_map(|square| position.piece_on(square))
        .any(|piece| !matches!(piece.piece_type(), PieceType::PAWN | PieceType::KING));
    let nearness = |square: Option<Square>| {
        square.map_or(0.0, |square| 1.0 - square.distance(to) as f32 / 8.0)
    };
    [
        captured.is_some().into(),
        captured.is_some_and(|kind| kind != PieceType::PAWN).into(),
        (last_square == Some(to)).into(),
        position.gives_check(mv).into(),
        mv.is_promotion().into(),
        mv.is_drop().into(),
        from.is_some_and(|from| rank(to) > rank(from)).into(),
        (kind == PieceType::KING).into(),
        (from.is_some() && from == own_last_square).into(),
        attacks_a_piece.into(),
        nearness(last_square),
        nearness(position.king(!mover)),
    ]
}

#[test]
fn a_bishop_exchange_shows_its_habits() {
    let position = Position::parse("startpos moves 7g7f 3c3d 8h2b+").unwrap();
    let habits = habits_of(&position, position.parse_move("3a2b").unwrap());
    let shown = NAMES.iter().zip(habits).filter(|(_, habit)| *habit == 1.0).map(|(name, _)| *name);
    assert_eq!(
        shown.collect::<Vec<_>>(),
        ["captures", "captures_more_than_a_pawn", "takes_last_mover", "near_last_move"]
    );
}
