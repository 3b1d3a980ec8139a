//! What an encoder may know of a position. It has no history, so an evaluation depends on the
//! position alone, which the cache, occlusion and passes all need.

use shogi::{Bitboard, Color, HAND_KINDS, Piece, PieceType, Position, Square};

const COLORS: [Color; 2] = [Color::Black, Color::White];

/// One side's share of a [`Board`].
#[derive(Clone)]
pub(crate) struct Side {
    pub color: Color,
    /// The squares of its pieces, by [`kind_index`].
    by_kind: [Bitboard; PIECE_KINDS],
    pub occupied: Bitboard,
    /// The pieces in hand, in the order of [`HAND_KINDS`].
    pub hand: [u32; 7],
    pub king: Option<Square>,
    /// The pieces of either side that alone shield its king from a distant attack.
    pub shields: Bitboard,
    /// Its pieces in the promotion zone, as an entering-king declaration counts them.
    pub pieces_in_zone: u32,
    /// The points of those pieces and of its hand.
    pub declaration_points: u32,
}

/// Pawn, lance, knight, silver, bishop, rook, gold and king, then the first six promoted.
pub(crate) const PIECE_KINDS: usize = 14;

/// A piece's kind as a number below [`PIECE_KINDS`].
pub(crate) fn kind_index(kind: PieceType) -> usize {
    kind.to_index() - 1
}

/// A position, cheap enough to copy into every query.
#[derive(Clone)]
pub(crate) struct Board {
    /// The side to move, then the other.
    pub sides: [Side; 2],
    pub in_check: bool,
}

impl Board {
    pub(crate) fn new(position: &Position) -> Self {
        let mut sides = COLORS.map(|color| {
            let shogi::EnteringCount { pieces: pieces_in_zone, points: declaration_points } =
                position.entering_count(color);
            Side {
                color,
                by_kind: [Bitboard::EMPTY; PIECE_KINDS],
                occupied: position.occupied_by(color),
                hand: HAND_KINDS.map(|kind| position.in_hand(color, kind)),
                king: position.king(color),
                shields: position.king_blockers(color),
                pieces_in_zone,
                declaration_points,
            }
        });
        for (square, piece) in position.pieces() {
            sides[piece.color().to_index()].by_kind[kind_index(piece.piece_type())].set(square);
        }
        if position.turn() == Color::White {
            sides.reverse();
        }
        Self { sides, in_check: position.in_check() }
    }

    pub(crate) fn turn(&self) -> Color {
        self.sides[0].color
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.sides[0].occupied | self.sides[1].occupied
    }
}

impl Side {
    pub(crate) fn squares_of(&self, kind: PieceType) -> Bitboard {
        self.by_kind[kind_index(kind)]
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        use PieceType as P;
        #[rustfmt::skip]
        const ALL: [PieceType; PIECE_KINDS] = [
            P::PAWN, P::LANCE, P::KNIGHT, P::SILVER, P::BISHOP, P::ROOK, P::GOLD, P::KING,
            P::PRO_PAWN, P::PRO_LANCE, P::PRO_KNIGHT, P::PRO_SILVER, P::HORSE, P::DRAGON,
        ];
        ALL.into_iter().flat_map(move |kind| {
            let piece = Piece::from_parts(self.color, kind);
            self.squares_of(kind).iter().map(move |square| (square, piece))
        })
    }

    pub(crate) fn king_has_entered(&self) -> bool {
        self.king.is_some_and(|king| Bitboard::promotion_zone(self.color).test(king))
    }
}
