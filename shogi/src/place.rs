//! Where a piece is, and the position without it.

use rsshogi::board;
use rsshogi::types::HandPiece;

use crate::parse::Placement;
use crate::{Color, HAND_KINDS, Piece, PieceType, Position, Square};

/// A square, or one kind in one hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Place {
    Board(Square),
    Hand(Color, PieceType),
}

/// File and rank from 1 to 9, with the board turned so that `color` sits where Black does.
pub fn coordinates(square: Square, color: Color) -> (usize, usize) {
    let index = if color == Color::Black { square } else { square.flip() }.to_index();
    (index / 9 + 1, index % 9 + 1)
}

impl Position {
    /// Every place that holds a piece: the squares, then the hands.
    pub fn places(&self) -> impl Iterator<Item = (Place, Piece)> + '_ {
        let hands = Color::iter().flat_map(|color| HAND_KINDS.map(|kind| (color, kind)));
        let held = hands
            .filter(|&(color, kind)| self.in_hand(color, kind) > 0)
            .map(|(color, kind)| (Place::Hand(color, kind), Piece::from_parts(color, kind)));
        self.pieces().map(|(square, piece)| (Place::Board(square), piece)).chain(held)
    }

    /// The position with one piece taken away, and no history. `None` if there is no such piece,
    /// if it is a king, or if the side to move could then capture the king.
    pub fn without(&self, place: Place) -> Option<Self> {
        let mut state = board::generate_position_state(&self.inner);
        match place {
            Place::Board(square) => {
                if self.piece_on(square)?.piece_type() == PieceType::KING {
                    return None;
                }
                state.board.set(square, Piece::NONE);
            }
            Place::Hand(color, kind) => {
                let hand = &mut state.hands[color.to_index()];
                *hand = hand.checked_sub(HandPiece::from_piece_type(kind)?, 1)?;
            }
        }
        let mut inner = board::Position::empty();
        inner.set_position_state(&state);
        Self::validated(inner, self.move_number(), Placement::Lenient).ok()
    }

    /// The position with one `kind` moved from the side to move's hand to the other's, and no
    /// history. `None` if it holds none.
    pub fn after_handing_over(&self, kind: PieceType) -> Option<Self> {
        let mut state = board::generate_position_state(&self.inner);
        let (piece, giver) = (HandPiece::from_piece_type(kind)?, self.turn());
        state.hands[giver.to_index()] = state.hands[giver.to_index()].checked_sub(piece, 1)?;
        state.hands[(!giver).to_index()].add(piece, 1);
        let mut inner = board::Position::empty();
        inner.set_position_state(&state);
        Self::validated(inner, self.move_number(), Placement::Lenient).ok()
    }
}

#[test]
fn a_piece_is_handed_over_from_the_movers_hand() {
    let position = Position::parse("4k4/9/9/9/9/9/9/9/4K4 b 2Gs 1").unwrap();
    let handed = |kind| position.after_handing_over(kind).map(|position| position.sfen());
    assert_eq!(handed(PieceType::GOLD).unwrap(), "4k4/9/9/9/9/9/9/9/4K4 b Ggs 1");
    assert_eq!(handed(PieceType::SILVER), None);
}

#[test]
fn kings_and_their_shields_cannot_be_removed() {
    let position = Position::parse("4k4/4g4/9/9/4R4/9/9/9/4K4 b 2P 1").unwrap();
    let left: Vec<String> = position
        .places()
        .filter_map(|(place, _)| position.without(place))
        .map(|position| position.sfen())
        .collect();
    assert_eq!(left, ["4k4/4g4/9/9/9/9/9/9/4K4 b 2P 1", "4k4/4g4/9/9/4R4/9/9/9/4K4 b P 1"]);
}
