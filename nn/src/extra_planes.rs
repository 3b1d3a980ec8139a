//! `input3`: tactical facts that a small network would need many layers to work out.
//!
//! Trained models depend on these definitions: a changed plane needs a new input name.

use shogi::{Bitboard, Color, HAND_KINDS, Piece, PieceType, Position, Square, attacks};

use crate::planes::Side;

pub(crate) const PER_SIDE: usize = 10;

/// Kinds of about equal worth, cheapest first.
const WORTH: [&[PieceType]; 4] = {
    use PieceType as P;
    [
        &[P::PAWN, P::PRO_PAWN],
        &[P::LANCE, P::KNIGHT, P::PRO_LANCE, P::PRO_KNIGHT],
        &[P::SILVER, P::GOLD, P::PRO_SILVER],
        &[P::BISHOP, P::ROOK, P::HORSE, P::DRAGON],
    ]
};

impl Side {
    fn pieces(&self, kind: PieceType) -> Bitboard {
        self.0[kind.to_index() - 1]
    }

    fn attacks(&self, kind: PieceType) -> Bitboard {
        self.0[13 + kind.to_index()]
    }

    fn attacked(&self, times: usize) -> Bitboard {
        self.0[27 + times]
    }
}

/// The squares where a drop gives check, and those where a move gives direct check.
fn checks(
    position: &Position,
    color: Color,
    own: &Side,
    pawn_drops: Bitboard,
) -> (Bitboard, Bitboard) {
    let (mut drops, mut moves) = (Bitboard::EMPTY, Bitboard::EMPTY);
    let Some(king) = position.king(!color) else { return (drops, moves) };
    let checking = |kind| attacks(Piece::from_parts(!color, kind), king, position.occupied());
    let zone = Bitboard::promotion_zone(color);
    for kind in HAND_KINDS {
        let squares = checking(kind);
        if position.in_hand(color, kind) > 0 {
            drops |= if kind == PieceType::PAWN { squares & pawn_drops } else { squares };
        }
        moves |= squares & own.attacks(kind);
        if kind != PieceType::GOLD {
            let leaves_zone = (own.pieces(kind) & zone).any();
            let promoting = if leaves_zone { own.attacks(kind) } else { own.attacks(kind) & zone };
            moves |= checking(kind.promote()) & (promoting | own.attacks(kind.promote()));
        }
    }
    (drops & !position.occupied(), moves & !position.occupied_by(color))
}

/// Pieces attacked by a cheaper one, or attacked and not defended.
fn loose_pieces(own: &Side, enemy: &Side) -> Bitboard {
    let mut danger = enemy.attacked(1) & !own.attacked(1);
    let mut loose = Bitboard::EMPTY;
    for kinds in WORTH {
        kinds.iter().for_each(|&kind| loose |= own.pieces(kind) & danger);
        kinds.iter().for_each(|&kind| danger |= enemy.attacks(kind));
    }
    loose
}

/// What the distant attackers would reach if their first blockers moved away.
fn x_rays(position: &Position, color: Color, own: &Side) -> Bitboard {
    use PieceType as P;
    let occupied = position.occupied();
    let mut behind = Bitboard::EMPTY;
    for kind in [P::LANCE, P::BISHOP, P::ROOK, P::HORSE, P::DRAGON] {
        let piece = Piece::from_parts(color, kind);
        for square in own.pieces(kind).iter() {
            let direct = attacks(piece, square, occupied);
            behind |= attacks(piece, square, occupied & !direct) & !direct;
        }
    }
    behind
}

fn neighbours(square: Square) -> Bitboard {
    attacks(Piece::B_KING, square, Bitboard::EMPTY)
}

/// The planes of `color`, in the order of docs/models.md.
pub(crate) fn of(
    position: &Position,
    color: Color,
    own: &Side,
    enemy: &Side,
) -> [Bitboard; PER_SIDE] {
    let pawns = own.pieces(PieceType::PAWN).iter();
    let pawn_drops =
        !pawns.fold(position.occupied(), |taken, pawn| taken | Bitboard::file_mask(pawn.file()));
    let (drops, moves) = checks(position, color, own, pawn_drops);
    let king_alone = enemy.attacks(PieceType::KING) & !enemy.attacked(2);
    let supported = (drops & own.attacked(1)) | (moves & own.attacked(2));
    let safe_checks = ((drops | moves) & !enemy.attacked(1)) | (supported & king_alone);
    let around = own.attacks(PieceType::KING);
    [
        drops,
        moves,
        safe_checks,
        around & !position.occupied_by(color) & !enemy.attacked(1),
        position.king_shields(color),
        pawn_drops,
        loose_pieces(own, enemy),
        around.iter().fold(Bitboard::EMPTY, |near, square| near | neighbours(square)),
        Bitboard::promotion_zone(color),
        x_rays(position, color, own),
    ]
}

#[cfg(test)]
mod tests {
    use crate::{Input, Planes, SQUARES};
    use shogi::{Position, Square};

    fn plane(sfen: &str, index: usize) -> String {
        let mut tensor = [0.0; 20 * SQUARES];
        Planes::new(&Position::parse(sfen).unwrap()).write(Input::Extra, &mut tensor);
        let set = (0..SQUARES).filter(|square| tensor[index * SQUARES + square] == 1.0);
        set.map(|square| Square::from_index(square).to_usi()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_planes_keep_their_meaning() {
        let sfen = "7nk/7s1/8P/9/4B4/9/9/9/K8 b G 1";
        assert_eq!(plane(sfen, 0), "1b");
        assert_eq!(plane(sfen, 1), "1b 2b");
        assert_eq!(plane(sfen, 2), "1b");
        assert_eq!(plane(sfen, 3), "8h 8i 9h");
        assert_eq!(plane(sfen, 6), "1c");
        assert_eq!(plane(sfen, 7), "7g 7h 7i 8g 8h 8i 9g 9h 9i");
        assert_eq!(plane(sfen, 9), "1a");
        assert_eq!(plane(sfen, 14), "2b");
        assert!(plane(sfen, 5).starts_with("2c 2d"));
        assert!(plane(sfen, 8).starts_with("1a 1b 1c 2a"));
    }

    #[test]
    fn white_sees_the_board_turned_round() {
        for index in 0..20 {
            assert_eq!(
                plane("7nk/7s1/8P/9/4B4/9/9/9/K8 b G 1", index),
                plane("8k/9/9/9/4b4/9/p8/1S7/KN7 w g 1", index)
            );
        }
    }
}
