//! Why no game could have a position, in both languages.

use std::fmt;

use rsshogi::board::ValidationIssue;

use crate::notation::{kanji, square_in_kanji};
use crate::{Color, PieceType, Square};

/// What is wrong with a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Impossibility {
    TwoKings(Color),
    /// On this file, from 1 to 9.
    TwoPawns(Color, u8),
    TooMany(PieceType, u32),
    CouldNeverMove(PieceType, Square),
    /// This side is to move.
    CanCaptureKing(Color),
}

impl Impossibility {
    /// `None` for a missing king, which mate problems have.
    pub(crate) fn of(issue: &ValidationIssue) -> Option<Self> {
        Some(match *issue {
            ValidationIssue::NoKing(_) => return None,
            ValidationIssue::TwoKings(color) => Self::TwoKings(color),
            ValidationIssue::DoublePawn(file, color) => Self::TwoPawns(color, file.raw() as u8 + 1),
            ValidationIssue::InvalidHandCount { piece, count } => {
                Self::TooMany(piece.to_piece_type(), count)
            }
            ValidationIssue::ExcessivePieceCount { piece, count, .. } => {
                Self::TooMany(piece, count)
            }
            ValidationIssue::InvalidPlacement(square, kind) => Self::CouldNeverMove(kind, square),
        })
    }

    /// As a Japanese sentence.
    pub fn japanese(self) -> String {
        let side = |color| if color == Color::Black { "先手" } else { "後手" };
        match self {
            Self::TwoKings(color) => format!("{}の玉が2枚あります。", side(color)),
            Self::TwoPawns(color, file) => {
                format!("{}の歩が{file}筋に2枚あります（二歩）。", side(color))
            }
            Self::TooMany(kind, count) => {
                format!("{}が{count}枚あり、一組の枚数を超えています。", kanji(kind.demote()))
            }
            Self::CouldNeverMove(kind, square) => {
                format!("{}の{}は行き所のない駒です。", square_in_kanji(square), kanji(kind))
            }
            Self::CanCaptureKing(color) => {
                format!("{}の手番なのに、{}玉に王手がかかっています。", side(color), side(!color))
            }
        }
    }
}

fn piece_name(kind: PieceType) -> &'static str {
    match kind.demote() {
        PieceType::PAWN => "pawn",
        PieceType::LANCE => "lance",
        PieceType::KNIGHT => "knight",
        PieceType::SILVER => "silver",
        PieceType::GOLD => "gold",
        PieceType::BISHOP => "bishop",
        PieceType::ROOK => "rook",
        _ => "king",
    }
}

impl fmt::Display for Impossibility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |color| if color == Color::Black { "Black" } else { "White" };
        match *self {
            Self::TwoKings(color) => write!(f, "{} has two kings", side(color)),
            Self::TwoPawns(color, file) => {
                write!(f, "{} has two pawns on file {file}", side(color))
            }
            Self::TooMany(kind, count) => {
                write!(f, "{count} {}s are more than a set has", piece_name(kind))
            }
            Self::CouldNeverMove(kind, square) => {
                write!(f, "the {} on {square} could never move", piece_name(kind))
            }
            Self::CanCaptureKing(color) => {
                write!(f, "{} is to move and can capture the king", side(color))
            }
        }
    }
}
