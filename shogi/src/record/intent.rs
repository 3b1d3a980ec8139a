//! A move as a record describes it, and the legal move or the foul that it stands for.

use crate::notation::{kanji, square_in_kanji};
use crate::{Color, Move, Piece, PieceType, Position, Square, attacks, coordinates};

/// The rule that an illegal move breaks.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(rename = "foul_kind")]
#[non_exhaustive]
pub enum FoulKind {
    /// 二歩.
    TwoPawns,
    /// 打ち歩詰め.
    PawnDropMate,
    /// 王手放置: the king can be captured afterwards.
    KingInCheck,
    /// 行き所のない駒: the piece could never move again.
    DeadPiece,
    /// There is no such piece, or it cannot move or promote so.
    Impossible,
}

impl FoulKind {
    /// Its name in JSON, such as `two_pawns`.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Its name in English.
    pub fn english(self) -> &'static str {
        match self {
            Self::TwoPawns => "two pawns on a file",
            Self::PawnDropMate => "mate by a dropped pawn",
            Self::KingInCheck => "the king is left in check",
            Self::DeadPiece => "the piece could never move again",
            Self::Impossible => "no piece can move so",
        }
    }

    /// Its name in Japanese.
    pub fn japanese(self) -> &'static str {
        match self {
            Self::TwoPawns => "二歩",
            Self::PawnDropMate => "打ち歩詰め",
            Self::KingInCheck => "王手放置",
            Self::DeadPiece => "行き所のない駒",
            Self::Impossible => "指せない手",
        }
    }

    /// Its name in JSON, in English and in Japanese.
    pub fn names(self) -> [&'static str; 3] {
        [self.code(), self.english(), self.japanese()]
    }
}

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
    /// The file and the rank of its origin, where Western notation gives only one.
    pub origin: (Option<usize>, Option<usize>),
    /// 右, 左, 直, 上, 引 and 寄.
    pub hints: Vec<char>,
}

pub(super) enum Resolved {
    Legal(Move),
    /// With the move as KIF writes it.
    Foul(FoulKind, String),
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
            let written = coordinates(from, Color::Black);
            self.origin.0.is_none_or(|file| file == written.0)
                && self.origin.1.is_none_or(|rank| rank == written.1)
                && self.hints.iter().all(|hint| match hint {
                    '上' => from_rank > rank,
                    '引' => from_rank < rank,
                    '寄' => from_rank == rank,
                    '直' => from_rank > rank && from_file == file,
                    _ => true,
                })
        });
        let files = origins.iter().map(|&from| coordinates(from, color).0);
        let side = match self.hints.iter().find(|hint| matches!(hint, '右' | '左')) {
            Some('右') => files.min(),
            Some(_) => files.max(),
            None => None,
        };
        origins.retain(|&from| side.is_none_or(|file| coordinates(from, color).0 == file));
        origins
    }

    /// `origins_given`: this record names the origin of every move on the board, so a move
    /// without one is a drop.
    pub(super) fn resolve(
        &self,
        position: &Position,
        origins_given: bool,
    ) -> Result<Resolved, &'static str> {
        let last = || position.last_move().map(Move::to_sq);
        let to = self.to.or_else(last).ok_or("同 follows no move")?;
        let legal = position.legal_moves();
        let on_board = |from: Square| {
            let found = position.piece_on(from).map(Piece::piece_type);
            let kind = self.kind.or(found);
            let renamed = found != kind && found.map(PieceType::promote) == kind;
            let promotes = (self.promotes || renamed).then(|| Move::promotion(from, to));
            (promotes.unwrap_or(Move::normal(from, to)), found == kind || renamed)
        };
        let drop = self.kind.filter(|kind| kind.is_hand_piece()).map(|kind| Move::drop(kind, to));
        let may_drop = !self.promotes && !self.on_board && self.hints.is_empty();
        let (mv, plausible) = match (self.from, self.kind) {
            (Some(from), _) => on_board(from),
            (None, None) => return Err("it names no piece"),
            (None, _) if self.drops => (drop.ok_or("that piece cannot be dropped")?, true),
            (None, Some(kind)) => {
                let all: Vec<_> =
                    self.origins(position, kind, to).into_iter().map(on_board).collect();
                let playable: Vec<_> = all.iter().filter(|(mv, _)| legal.contains(mv)).collect();
                match (&playable[..], drop.filter(|_| may_drop)) {
                    (_, Some(drop)) if origins_given && legal.contains(&drop) => (drop, true),
                    ([only], _) => **only,
                    ([], Some(drop)) if all.is_empty() || legal.contains(&drop) => (drop, true),
                    ([], _) => *all.first().ok_or("no piece can make it")?,
                    _ => return Err("more than one piece can make it"),
                }
            }
        };
        Ok(if plausible && legal.contains(&mv) {
            Resolved::Legal(mv)
        } else {
            let kind = if plausible { diagnose(position, mv) } else { FoulKind::Impossible };
            Resolved::Foul(kind, written(position, mv, self.kind.filter(|_| !plausible)))
        })
    }
}

/// A move as KIF writes it. `named` is a piece that it names wrongly.
pub(crate) fn written(position: &Position, mv: Move, named: Option<PieceType>) -> String {
    let again = position.last_move().map(Move::to_sq) == Some(mv.to_sq());
    let text = written_in_full(position, mv, named);
    if again { text.replacen(&square_in_kanji(mv.to_sq()), "同　", 1) } else { text }
}

/// The same without 同, for a reader that does not know the move before.
pub(crate) fn written_in_full(position: &Position, mv: Move, named: Option<PieceType>) -> String {
    let to = square_in_kanji(mv.to_sq());
    if let Some(kind) = mv.dropped_piece() {
        return format!("{to}{}打", kanji(kind));
    }
    let kind = named.or(position.piece_on(mv.from_sq()).map(Piece::piece_type));
    let (from, promotion) = (mv.from_sq().to_index(), if mv.is_promotion() { "成" } else { "" });
    let name = kanji(kind.unwrap_or(PieceType::PAWN));
    format!("{to}{name}{promotion}({}{})", from / 9 + 1, from % 9 + 1)
}

/// Why `mv` is illegal.
fn diagnose(position: &Position, mv: Move) -> FoulKind {
    let (color, to) = (position.turn(), mv.to_sq());
    let in_zone = |square| coordinates(square, color).1 <= 3;
    let piece = match mv.dropped_piece() {
        Some(kind) => Some(Piece::from_parts(color, kind))
            .filter(|_| position.in_hand(color, kind) > 0 && position.piece_on(to).is_none()),
        None => position.piece_on(mv.from_sq()).filter(|&piece| {
            let may_promote = piece.piece_type().promote() != piece.piece_type()
                && (in_zone(to) || in_zone(mv.from_sq()));
            piece.color() == color
                && attacks(piece, mv.from_sq(), position.occupied()).test(to)
                && !position.occupied_by(color).test(to)
                && (may_promote || !mv.is_promotion())
        }),
    };
    let Some(piece) = piece else { return FoulKind::Impossible };
    let drops_pawn = mv.dropped_piece() == Some(PieceType::PAWN);
    if !mv.is_promotion() && !attacks(piece, to, crate::Bitboard::EMPTY).any() {
        FoulKind::DeadPiece
    } else if drops_pawn && position.pieces().any(|(at, p)| p == piece && at.file() == to.file()) {
        FoulKind::TwoPawns
    } else if drops_pawn && !position.in_check() {
        FoulKind::PawnDropMate
    } else {
        FoulKind::KingInCheck
    }
}
