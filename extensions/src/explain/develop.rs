//! The stock descriptions of quiet moves, read from the board alone.

use shogi::{Move, Piece, PieceType, Position, attacks, coordinates};

use crate::{Language, Phase, tactics};

/// What a quiet move does for its side's pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Development {
    OpensBishop,
    PushesRookPawn,
    PushesEdgePawn,
    AdvancesSilver,
    JumpsKnight,
    /// To this file.
    SwingsRook(usize),
    SheltersKing,
    Fortifies,
    /// Brings a piece to within two squares of the enemy king.
    ClosesIn,
}

impl Development {
    pub(super) fn of(position: &Position, after: &Position, mv: Move) -> Option<Self> {
        let (color, kind, to) = (position.turn(), position.mover_of(mv), mv.to_sq());
        let ((file, rank), from) = (coordinates(to, color), tactics::origin(mv));
        let origin = from.map(|from| coordinates(from, color));
        let own = |kind| {
            position.pieces().filter(move |(_, piece)| *piece == Piece::from_parts(color, kind))
        };
        let opens = |(at, bishop): (_, Piece)| {
            let reach =
                |position: &Position| attacks(bishop, at, position.occupied()).iter().count();
            Some(at) != from && reach(after) >= reach(position) + 3
        };
        let nears = |king: shogi::Square| {
            king.distance(to) <= 2
                && from.is_none_or(|from| king.distance(from) > king.distance(to))
        };
        let (is_early, advances) = (
            Phase::of(position) == Phase::Opening,
            origin.is_some_and(|(_, before)| rank < before),
        );
        Some(match kind {
            PieceType::KING
                if is_early && rank >= 7 && origin?.0.abs_diff(5) < file.abs_diff(5) =>
            {
                Self::SheltersKing
            }
            PieceType::KING => return None,
            _ if own(PieceType::BISHOP).any(opens) => Self::OpensBishop,
            _ if kind != PieceType::PAWN && position.king(!color).is_some_and(nears) => {
                Self::ClosesIn
            }
            PieceType::GOLD | PieceType::SILVER
                if rank >= 7 && position.king(color).is_some_and(nears) =>
            {
                Self::Fortifies
            }
            PieceType::PAWN
                if advances
                    && own(PieceType::ROOK).any(|(at, _)| {
                        at.file() == to.file() && coordinates(at, color).1 > rank
                    }) =>
            {
                Self::PushesRookPawn
            }
            PieceType::PAWN if advances && matches!(file, 1 | 9) => Self::PushesEdgePawn,
            PieceType::SILVER if advances && (4..=6).contains(&rank) => Self::AdvancesSilver,
            PieceType::KNIGHT if advances && rank >= 4 => Self::JumpsKnight,
            PieceType::ROOK if origin?.1 == rank => Self::SwingsRook(to.to_index() / 9 + 1),
            _ => return None,
        })
    }

    /// A phrase that the rest of the line can follow.
    pub(super) fn phrase(self, language: Language) -> String {
        let (english, japanese) = match self {
            Self::OpensBishop => ("opening the bishop's diagonal", "角道を通して"),
            Self::PushesRookPawn => ("advancing the rook's pawn", "飛車先の歩を伸ばして"),
            Self::PushesEdgePawn => ("pushing the edge pawn", "端歩を突いて"),
            Self::AdvancesSilver => ("bringing the silver forward", "銀を繰り出して"),
            Self::JumpsKnight => ("bringing the knight into play", "桂を活用して"),
            Self::SwingsRook(file) => {
                return language.pick(
                    format!("swinging the rook to file {file}"),
                    format!("飛車を{file}筋に回して"),
                );
            }
            Self::SheltersKing => ("moving the king away from the centre", "玉を中央から遠ざけて"),
            Self::Fortifies => ("adding a guard to the king", "玉の守りを固めて"),
            Self::ClosesIn => ("closing in on the king", "相手玉に迫って"),
        };
        language.pick(english, japanese).into()
    }
}

#[test]
fn opening_moves_get_their_usual_descriptions() {
    let position = Position::start();
    for (text, expected) in [
        ("7g7f", Some(Development::OpensBishop)),
        ("2g2f", Some(Development::PushesRookPawn)),
        ("5i6h", Some(Development::SheltersKing)),
        ("2h6h", Some(Development::SwingsRook(6))),
        ("4g4f", None),
    ] {
        let mv = position.parse_move(text).unwrap();
        assert_eq!(Development::of(&position, &position.after(mv), mv), expected, "{text}");
    }
}
