//! What a person fails to see. A move that is natural on a board without that thing is a natural
//! mistake on the real one.

use shogi::{HAND_KINDS, PieceType, Place, Position};
use strum::{Display, VariantArray};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Oversight {
    /// The opponent's last move, and so what it threatens.
    LastMove,
    /// The pieces that the opponent can drop.
    Hand,
    /// One of the opponent's rooks and bishops, and so its long lines.
    MajorPiece,
}

impl Oversight {
    /// The boards that one may have in mind in place of `position`. There are none if nobody could
    /// overlook this there, as with a check or a capture.
    pub(super) fn imagined(self, position: &Position) -> Vec<Position> {
        if position.in_check() {
            return Vec::new();
        }
        match self {
            Self::LastMove => Vec::from_iter(without_last_move(position)),
            Self::Hand => Vec::from_iter(without_enemy_hand(position)),
            Self::MajorPiece => without_each_major_piece(position),
        }
    }
}

fn without_last_move(position: &Position) -> Option<Position> {
    let (last, mut before) = (position.last_move()?, position.before_last_move()?);
    (before.captured_by(last).is_none() && before.pass()).then_some(before)
}

fn without_enemy_hand(position: &Position) -> Option<Position> {
    let enemy = !position.turn();
    let mut emptied: Option<Position> = None;
    for kind in HAND_KINDS {
        for _ in 0..position.in_hand(enemy, kind) {
            emptied = emptied.as_ref().unwrap_or(position).without(Place::Hand(enemy, kind));
        }
    }
    emptied
}

fn without_each_major_piece(position: &Position) -> Vec<Position> {
    let just_moved = position.last_move().map(|mv| mv.to_sq());
    let majors = position.pieces().filter(|&(square, piece)| {
        piece.color() != position.turn()
            && matches!(piece.piece_type().demote(), PieceType::ROOK | PieceType::BISHOP)
            && Some(square) != just_moved
    });
    majors.filter_map(|(square, _)| position.without(Place::Board(square))).collect()
}

#[test]
fn each_oversight_leaves_out_its_own_thing() {
    let imagined = |oversight: Oversight, moves: &str| {
        let position = Position::parse(&format!("startpos moves {moves}")).unwrap();
        oversight.imagined(&position).iter().map(Position::sfen).collect::<Vec<_>>()
    };
    let passed = Position::parse("startpos moves 7g7f pass").unwrap();
    assert_eq!(imagined(Oversight::LastMove, "7g7f 3c3d"), [passed.sfen()]);
    assert!(imagined(Oversight::LastMove, "7g7f 3c3d 8h2b+").is_empty());
    assert!(imagined(Oversight::Hand, "7g7f 3c3d").is_empty());
    assert!(imagined(Oversight::Hand, "7g7f 3c3d 8h2b+ 3a2b")[0].ends_with(" b B 5"));
    assert_eq!(imagined(Oversight::MajorPiece, "7g7f 3c3d").len(), 2);
    assert_eq!(imagined(Oversight::MajorPiece, "7g7f 8b4b").len(), 1);
}
