//! A move as a record describes it, and the legal move or the foul that it stands for.

use super::foul::{FoulKind, diagnose};
use crate::notation::kif_move;
use crate::{Color, Move, Piece, PieceType, Position, Square, attacks, coordinates};

/// What a record says about a move. Most notations leave something for the position to settle.
#[derive(Debug, Clone, Default)]
pub(super) struct Intent {
    /// `None` is 同: where the last move went.
    pub to: Option<Square>,
    pub from: Option<Square>,
    /// The piece before the move or after it: programs differ. `None` takes it from `from`.
    pub kind: Option<PieceType>,
    pub promotes: bool,
    pub drops: bool,
    /// It is known not to be a drop.
    pub on_board: bool,
    /// Western notation may give only the file, or only the rank, of the origin.
    pub from_file: Option<usize>,
    pub from_rank: Option<usize>,
    /// The signs that choose between pieces of one kind: 右, 左, 直, 上, 引 and 寄.
    pub hints: Vec<char>,
}

pub(super) enum Resolved {
    Legal(Move),
    Foul {
        kind: FoulKind,
        /// The move as KIF writes it.
        written: String,
    },
}

/// A move, legal or not, that a description may stand for.
#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    /// False if the piece on its origin is not the one that the record names.
    piece_matches: bool,
}

impl Intent {
    pub(super) fn of_usi(mv: Move) -> Self {
        Self {
            to: Some(mv.to_sq()),
            from: (!mv.is_drop()).then(|| mv.from_sq()),
            kind: mv.dropped_piece(),
            promotes: mv.is_promotion(),
            drops: mv.is_drop(),
            ..Self::default()
        }
    }

    /// The mover's pieces of `kind` that reach `to` and fit the hints.
    fn origins(&self, position: &Position, kind: PieceType, to: Square) -> Vec<Square> {
        let color = position.turn();
        let piece = Piece::from_parts(color, kind);
        let reaches = |&(from, found): &(Square, Piece)| {
            found == piece && attacks(piece, from, position.occupied()).test(to)
        };
        let mut origins: Vec<Square> =
            position.pieces().filter(reaches).map(|(from, _)| from).collect();
        let (file, rank) = coordinates(to, color);
        origins.retain(|&from| {
            let (from_file, from_rank) = coordinates(from, color);
            let (written_file, written_rank) = coordinates(from, Color::Black);
            self.from_file.is_none_or(|file| file == written_file)
                && self.from_rank.is_none_or(|rank| rank == written_rank)
                && self.hints.iter().all(|hint| match hint {
                    '上' => from_rank > rank,
                    '引' => from_rank < rank,
                    '寄' => from_rank == rank,
                    '直' => from_rank > rank && from_file == file,
                    _ => true,
                })
        });
        let file_of = |from: Square| coordinates(from, color).0;
        let files = origins.iter().copied().map(file_of);
        let outermost_file = match self.hints.iter().find(|hint| matches!(hint, '右' | '左')) {
            Some('右') => files.min(),
            Some(_) => files.max(),
            None => None,
        };
        origins.retain(|&from| outermost_file.is_none_or(|file| file_of(from) == file));
        origins
    }

    /// The move from `from` to `to`. It promotes if the record says so, or names the promoted
    /// piece.
    fn board_move(&self, position: &Position, from: Square, to: Square) -> Candidate {
        let found = position.piece_on(from).map(Piece::piece_type);
        let named = self.kind.or(found);
        let names_promoted = found != named && found.map(PieceType::promote) == named;
        let mv = if self.promotes || names_promoted {
            Move::promotion(from, to)
        } else {
            Move::normal(from, to)
        };
        Candidate { mv, piece_matches: found == named || names_promoted }
    }

    /// The move of a `kind` to `to`, where the record gives no origin.
    fn move_without_origin(
        &self,
        position: &Position,
        kind: PieceType,
        to: Square,
        origins_given: bool,
    ) -> Result<Candidate, &'static str> {
        let drop = kind
            .is_hand_piece()
            .then(|| Candidate { mv: Move::drop(kind, to), piece_matches: true });
        if self.drops {
            return drop.ok_or("that piece cannot be dropped");
        }
        let legal_moves = position.legal_moves();
        let is_legal = |candidate: &Candidate| legal_moves.contains(&candidate.mv);
        let origins = self.origins(position, kind, to);
        let board_moves: Vec<Candidate> =
            origins.into_iter().map(|from| self.board_move(position, from, to)).collect();
        let legal_board_moves: Vec<Candidate> =
            board_moves.iter().copied().filter(is_legal).collect();
        let may_be_drop = !self.promotes && !self.on_board && self.hints.is_empty();
        if may_be_drop && let Some(drop) = drop {
            let is_preferred = origins_given || legal_board_moves.is_empty();
            if board_moves.is_empty() || is_preferred && is_legal(&drop) {
                return Ok(drop);
            }
        }
        match legal_board_moves[..] {
            [only] => Ok(only),
            [] => board_moves.first().copied().ok_or("no piece can make it"),
            _ => Err("more than one piece can make it"),
        }
    }

    /// The legal move or the foul that this stands for. With `origins_given`, the record names the
    /// origin of every move on the board, so a move without one is taken for a drop.
    pub(super) fn resolve(
        &self,
        position: &Position,
        origins_given: bool,
    ) -> Result<Resolved, &'static str> {
        let last_square = || position.last_move().map(Move::to_sq);
        let to = self.to.or_else(last_square).ok_or("同 follows no move")?;
        let Candidate { mv, piece_matches } = match (self.from, self.kind) {
            (Some(from), _) => self.board_move(position, from, to),
            (None, Some(kind)) => self.move_without_origin(position, kind, to, origins_given)?,
            (None, None) => return Err("it names no piece"),
        };
        Ok(if !piece_matches {
            Resolved::Foul {
                kind: FoulKind::Impossible,
                written: kif_move(position, mv, self.kind),
            }
        } else if position.is_legal(mv) {
            Resolved::Legal(mv)
        } else {
            Resolved::Foul { kind: diagnose(position, mv), written: kif_move(position, mv, None) }
        })
    }
}
