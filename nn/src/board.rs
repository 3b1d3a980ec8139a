//! What an encoder may know of a position. It has no history, so an evaluation depends on the
//! position alone, which the cache, occlusion and passes all need.

use shogi::{Bitboard, Color, HAND_KINDS, Piece, PieceType, Position, Square};

const COLORS: [Color; 2] = [Color::Black, Color::White];

/// One side's share of a [`Board`].
#[derive(Clone)]
pub(crate) struct Army {
    pub color: Color,
    /// By [`kind_index`].
    by_kind: [Bitboard; KINDS],
    pub occupied: Bitboard,
    /// In the order of [`HAND_KINDS`].
    pub hand: [u32; 7],
    pub king: Option<Square>,
    /// The pieces of either side that alone shield its king from a distant attack.
    pub shields: Bitboard,
    /// Its pieces in the promotion zone, and their points with those of its hand.
    pub entering: (u32, u32),
}

/// Pawn, lance, knight, silver, bishop, rook, gold and king, then the first six promoted.
pub(crate) const KINDS: usize = 14;

pub(crate) fn kind_index(kind: PieceType) -> usize {
    kind.to_index() - 1
}

/// A position, cheap enough to copy into every query.
#[derive(Clone)]
pub(crate) struct Board {
    /// The side to move, then the other.
    pub armies: [Army; 2],
    pub in_check: bool,
}

impl Board {
    pub(crate) fn new(position: &Position) -> Self {
        let mut armies = COLORS.map(|color| Army {
            color,
            by_kind: [Bitboard::EMPTY; KINDS],
            occupied: position.occupied_by(color),
            hand: HAND_KINDS.map(|kind| position.in_hand(color, kind)),
            king: position.king(color),
            shields: position.king_shields(color),
            entering: position.entering_count(color),
        });
        for (square, piece) in position.pieces() {
            armies[piece.color().to_index()].by_kind[kind_index(piece.piece_type())].set(square);
        }
        if position.turn() == Color::White {
            armies.reverse();
        }
        Self { armies, in_check: position.in_check() }
    }

    pub(crate) fn turn(&self) -> Color {
        self.armies[0].color
    }

    pub(crate) fn occupied(&self) -> Bitboard {
        self.armies[0].occupied | self.armies[1].occupied
    }
}

impl Army {
    pub(crate) fn squares_of(&self, kind: PieceType) -> Bitboard {
        self.by_kind[kind_index(kind)]
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        use PieceType as P;
        #[rustfmt::skip]
        const ALL: [PieceType; KINDS] = [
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
