//! A valid position together with the moves that led to it.

use rsshogi::board::{self, LegalAll, attack_tables as tables, movegen};
use rsshogi::types::{Hand, HandPiece, Move32};

use crate::{Bitboard, Color, Move, MoveList, Piece, PieceType, Square};

/// The kinds that a hand can hold, from the least valuable to the most.
pub const HAND_KINDS: [PieceType; 7] = [
    PieceType::PAWN,
    PieceType::LANCE,
    PieceType::KNIGHT,
    PieceType::SILVER,
    PieceType::GOLD,
    PieceType::BISHOP,
    PieceType::ROOK,
];

/// How many of each of [`HAND_KINDS`] a set has.
pub(crate) const FULL_SET: [u32; 7] = [18, 4, 4, 4, 4, 2, 2];

/// The squares that `piece` on `square` attacks, up to and including the first blocker.
#[inline]
pub fn attacks(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    let side = piece.color().to_index();
    match piece.piece_type() {
        PieceType::PAWN => board::PAWN_ATTACKS[square][side],
        PieceType::LANCE => tables::lance_attacks(square, occupied, piece.color()),
        PieceType::KNIGHT => board::KNIGHT_ATTACKS[square][side],
        PieceType::SILVER => board::SILVER_ATTACKS[square][side],
        PieceType::BISHOP => tables::bishop_attacks(square, occupied),
        PieceType::ROOK => tables::rook_attacks(square, occupied),
        PieceType::KING => board::KING_ATTACKS[square],
        PieceType::HORSE => tables::bishop_attacks(square, occupied) | board::KING_ATTACKS[square],
        PieceType::DRAGON => tables::rook_attacks(square, occupied) | board::KING_ATTACKS[square],
        _ => board::GOLD_ATTACKS[square][side],
    }
}

/// What the rule of repetition compares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Identity {
    /// A hash of the board and the turn.
    pub board: u64,
    /// The hand of the side to move. With the board, it determines the other hand.
    pub hand: Hand,
    pub in_check: bool,
}

/// An earlier position of the game, and the move played from it (`None` is a pass).
#[derive(Clone, Copy)]
pub(crate) struct HistoryEntry {
    pub identity: Identity,
    pub played: Option<Move32>,
}

/// A valid position with its history. Either king may be absent, as in mate problems.
#[derive(Clone)]
pub struct Position {
    pub(crate) inner: board::Position,
    pub(crate) history: Vec<HistoryEntry>,
    pub(crate) first_move_number: u32,
}

impl Position {
    /// The start position of an even game.
    pub fn start() -> Self {
        Self { inner: board::hirate_position(), history: Vec::new(), first_move_number: 1 }
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.inner.turn()
    }

    /// The number of the move about to be played; 1 at the start of a game.
    #[inline]
    pub fn move_number(&self) -> u32 {
        self.first_move_number + self.history.len() as u32
    }

    /// A hash of the board, the hands and the turn.
    #[inline]
    pub fn key(&self) -> u64 {
        self.inner.key().low_u64()
    }

    /// The position as SFEN, without its history.
    pub fn sfen(&self) -> String {
        self.inner.to_sfen(Some(self.move_number() as i32))
    }

    /// The piece on `square`.
    #[inline]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        Some(self.inner.piece_on(square)).filter(|piece| !piece.is_empty())
    }

    /// Every piece on the board.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.occupied().iter().map(|square| (square, self.inner.piece_on(square)))
    }

    /// The squares that hold a piece.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.inner.pieces()
    }

    /// The squares that hold a piece of `color`.
    #[inline]
    pub fn occupied_by(&self, color: Color) -> Bitboard {
        self.inner.pieces_by_color(color)
    }

    /// Where `color`'s king stands.
    #[inline]
    pub fn king(&self, color: Color) -> Option<Square> {
        Some(self.inner.king_square(color)).filter(|square| square.is_on_board())
    }

    /// How many pieces of `kind` are in `color`'s hand.
    #[inline]
    pub fn in_hand(&self, color: Color, kind: PieceType) -> u32 {
        HandPiece::from_piece_type(kind).map_or(0, |kind| self.inner.hand(color).count(kind))
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn in_check(&self) -> bool {
        self.inner.is_in_check()
    }

    /// The pieces of either side that alone shield `color`'s king from a distant attack.
    #[inline]
    pub fn king_blockers(&self, color: Color) -> Bitboard {
        self.inner.blockers_for_king(color)
    }

    /// Every legal move, including every declined promotion.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        movegen::generate_moves::<LegalAll>(&self.inner, &mut moves);
        moves
    }

    /// Whether `mv` is legal here.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.legal_moves().contains(&mv)
    }

    /// Whether the legal move `mv` gives check.
    pub fn gives_check(&self, mv: Move) -> bool {
        self.inner.gives_check_move(mv)
    }

    /// Whether the legal move `mv` declines a promotion that loses no way of moving: that of a
    /// pawn, bishop or rook, or of a lance on the second rank. Only pawn-drop mate makes one
    /// useful.
    #[inline]
    pub fn is_idle_non_promotion(&self, mv: Move) -> bool {
        if mv.is_drop() || mv.is_promotion() {
            return false;
        }
        let rank = |square: Square| match self.turn() {
            Color::Black => square.to_index() % 9,
            Color::White => 8 - square.to_index() % 9,
        };
        match self.inner.piece_on(mv.from_sq()).piece_type() {
            PieceType::PAWN | PieceType::BISHOP | PieceType::ROOK => {
                rank(mv.to_sq()) < 3 || rank(mv.from_sq()) < 3
            }
            PieceType::LANCE => rank(mv.to_sq()) == 1,
            _ => false,
        }
    }

    /// Plays `mv`, which must be legal. For a move from outside, use [`Position::play_usi`].
    #[inline]
    pub fn play(&mut self, mv: Move) {
        debug_assert!(self.inner.is_legal_move(mv), "{mv} is illegal in {}", self.sfen());
        let mv = self.inner.move32_from_move(mv);
        self.history.push(HistoryEntry { identity: self.identity(), played: Some(mv) });
        self.inner.apply_move32(mv);
    }

    /// Hands the turn over. Returns false, and does nothing, when in check.
    pub fn pass(&mut self) -> bool {
        let identity = self.identity();
        let passed = !self.in_check() && self.inner.apply_null_move().is_ok();
        if passed {
            self.history.push(HistoryEntry { identity, played: None });
        }
        passed
    }

    /// Takes back the last move or pass, if there is one.
    #[inline]
    pub fn undo(&mut self) {
        let Some(step) = self.history.pop() else { return };
        match step.played {
            Some(mv) => self.inner.undo_move32(mv),
            None => self.inner.undo_null_move(),
        }
        .expect("the history mirrors the library's stack");
    }

    /// The moves played since the first position; `None` is a pass.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Option<Move>> + ExactSizeIterator + '_ {
        self.history.iter().map(|step| step.played.map(Move32::to_move))
    }

    /// The position from which [`Position::moves`] start.
    pub fn first(&self) -> Self {
        let mut first = self.clone();
        while first.moves().len() > 0 {
            first.undo();
        }
        first
    }

    /// The position before [`Position::last_move`].
    pub fn before_last_move(&self) -> Option<Self> {
        self.last_move()?;
        let mut before = self.clone();
        before.undo();
        Some(before)
    }

    /// Whether this is a handicap game: White moved first, and pieces are missing from the set.
    pub fn is_handicap(&self) -> bool {
        let held = Color::iter().flat_map(|color| HAND_KINDS.map(|kind| self.in_hand(color, kind)));
        (self.turn() == Color::White) == (self.move_number() % 2 == 1)
            && Color::iter().all(|color| self.king(color).is_some())
            && (30..40).contains(&(self.pieces().count() as u32 + held.sum::<u32>()))
    }

    /// The last move, unless there was none or it was a pass.
    pub fn last_move(&self) -> Option<Move> {
        self.moves().next_back().flatten()
    }

    /// The piece that the legal move `mv` moves or drops.
    pub fn mover_of(&self, mv: Move) -> PieceType {
        mv.dropped_piece().unwrap_or_else(|| self.inner.piece_on(mv.from_sq()).piece_type())
    }

    /// The piece that the legal move `mv` captures.
    pub fn captured_by(&self, mv: Move) -> Option<PieceType> {
        self.piece_on(mv.to_sq()).map(Piece::piece_type)
    }

    /// A copy with the legal move `mv` played.
    pub fn after(&self, mv: Move) -> Self {
        self.after_line(&[mv])
    }

    /// A copy with the legal `moves` played.
    pub fn after_line(&self, moves: &[Move]) -> Self {
        let mut next = self.clone();
        for &mv in moves {
            next.play(mv);
        }
        next
    }

    /// A copy with the turn handed over; `None` in check.
    pub fn after_pass(&self) -> Option<Self> {
        let mut next = self.clone();
        next.pass().then_some(next)
    }

    /// The moves that lead from `earlier` to this position, if it continues that game without a
    /// pass.
    pub fn moves_since(&self, earlier: &Self) -> Option<Vec<Move>> {
        let shared = earlier.history.len();
        let same_game = self.history.len() >= shared
            && self.first_move_number == earlier.first_move_number
            && self.identities().take(shared + 1).eq(earlier.identities());
        if same_game { self.moves().skip(shared).collect() } else { None }
    }

    #[inline]
    pub(crate) fn identity(&self) -> Identity {
        Identity {
            board: self.inner.board_key().low_u64(),
            hand: self.inner.hand(self.turn()),
            in_check: self.in_check(),
        }
    }

    /// The identity of every position of the game, this one last.
    fn identities(&self) -> impl Iterator<Item = Identity> + '_ {
        self.history.iter().map(|step| step.identity).chain([self.identity()])
    }
}

impl std::fmt::Debug for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.sfen())
    }
}
