//! The questions about the board that several tesuji ask.

use shogi::{Bitboard, Color, Move, Piece, PieceType, Position, Square, attacks, coordinates};

use crate::concepts::board::attacks_from;
use crate::concepts::material::{MIN_NOTABLE, exchange_gain, immediate_gain, is_notable, worth};
use crate::language::JA;

/// A piece is won even if it is given for one that is this much cheaper, as a bishop for a gold.
const MIN_NET_GAIN: i32 = 2;

/// A piece and where it stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placed {
    pub(crate) square: Square,
    pub(crate) kind: PieceType,
}

/// The pieces of `color` on any of `squares`.
pub(crate) fn pieces_on(
    position: &Position,
    squares: Bitboard,
    color: Color,
) -> impl Iterator<Item = Placed> {
    (squares & position.occupied_by(color))
        .iter()
        .filter_map(|square| Some(Placed { square, kind: position.piece_on(square)?.piece_type() }))
}

/// All the pieces of `color` on the board.
pub(crate) fn all_pieces(position: &Position, color: Color) -> impl Iterator<Item = Placed> {
    pieces_on(position, position.occupied(), color)
}

/// The file, from 1 to 9, as a record writes it.
pub(crate) fn file(square: Square) -> usize {
    coordinates(square, Color::Black).0
}

/// The file in Japanese prose: ７筋.
pub(crate) fn file_in_japanese(square: Square) -> String {
    JA.square(square).chars().take(1).chain(['筋']).collect()
}

/// The next square in the direction in which the pawns of `color` move.
pub(crate) fn ahead(square: Square, color: Color) -> Option<Square> {
    attacks(Piece::from_parts(color, PieceType::PAWN), square, Bitboard::EMPTY).lsb()
}

/// Whether capturing such a piece puts a silver or better in hand. A king counts.
pub(crate) fn is_prize(kind: PieceType) -> bool {
    worth(kind.demote()) >= worth(PieceType::SILVER)
}

/// The squares that the piece on `square` would attack in addition if `blocker` were empty.
pub(crate) fn attacks_behind(position: &Position, square: Square, blocker: Square) -> Bitboard {
    let Some(piece) = position.piece_on(square) else { return Bitboard::EMPTY };
    let mut occupied = position.occupied();
    occupied.clear(blocker);
    attacks(piece, square, occupied).and_not(attacks_from(position, square))
}

/// The legal moves of pieces on the board to `square`. Each promotes if it can.
pub(crate) fn moves_to(position: &Position, square: Square) -> Vec<Move> {
    let legal_move = |from: Square| {
        let moves = [Move::promotion(from, square), Move::normal(from, square)];
        moves.into_iter().find(|&mv| position.is_legal(mv))
    };
    let own = position.occupied_by(position.turn()).iter();
    own.filter(|&from| attacks_from(position, from).test(square)).filter_map(legal_move).collect()
}

/// The capture on `square` that gains most in the exchange; of equals, that by the cheapest piece.
pub(crate) fn best_capture(position: &Position, square: Square) -> Option<Move> {
    let captures = moves_to(position, square).into_iter();
    captures.max_by_key(|&mv| (immediate_gain(position, mv), -worth(position.mover_of(mv))))
}

/// Whether the side to move gains by capturing the piece on `square`.
pub(crate) fn is_hanging(position: &Position, square: Square) -> bool {
    best_capture(position, square).is_some_and(|mv| immediate_gain(position, mv) > 0)
}

/// Whether the piece on `square` can be captured without loss by the side to move.
pub(crate) fn can_be_traded(position: &Position, square: Square) -> bool {
    best_capture(position, square).is_some_and(|mv| immediate_gain(position, mv) >= 0)
}

/// What the piece on `square` attacks and would gain by taking, dearest first. A king counts.
pub(crate) fn targets_of(position: &Position, square: Square) -> Vec<Placed> {
    let Some(piece) = position.piece_on(square) else { return Vec::new() };
    let is_target = |target: &Placed| {
        let kind = target.kind.demote();
        is_notable(kind)
            && (worth(kind) > worth(piece.piece_type().demote())
                || exchange_gain(position, target.square, piece.color()) >= MIN_NOTABLE)
    };
    let attacked = pieces_on(position, attacks_from(position, square), !piece.color());
    let mut targets: Vec<Placed> = attacked.filter(is_target).collect();
    targets.sort_by_key(|target| -worth(target.kind));
    targets
}

/// The capture that wins the piece on `target` after the opponent's `reply`, wherever the reply
/// has moved it. The gain must make up for whatever the reply has captured.
pub(crate) fn winning_capture(position: &Position, reply: Move, target: Square) -> Option<Move> {
    let has_fled = !reply.is_drop() && reply.from_sq() == target;
    let replied = position.after(reply);
    let capture = best_capture(&replied, if has_fled { reply.to_sq() } else { target })?;
    let lost = position.captured_by(reply).map_or(0, worth);
    (immediate_gain(&replied, capture) - lost >= MIN_NET_GAIN).then_some(capture)
}
