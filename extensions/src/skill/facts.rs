//! The background knowledge about one move, as sets of pieces.
//!
//! The pieces are those on the board after the move, seen by the mover, with two more: the one
//! that it captured, and the piece of the reply on its new square. Each has an index, and those
//! without a fixed one below are numbered in the order of their squares.

use shogi::{Bitboard, Color, Move, Piece, Position, Square, attacks, coordinates};

use super::clause::{Relation, Test};
use super::vocabulary::{
    ANY_ENEMY_PIECE, ANY_PIECE, FIRST_THIRD, KINDS_PER_SIDE, KING_DISTANCES, LINES,
    kind_and_groups, kind_of,
};

pub(super) const MOVED: usize = 0;
pub(super) const CAPTURED: usize = 1;
pub(super) const REPLY: usize = 2;
const MAX_PIECES: usize = 42;

/// A bit for each piece's index.
pub(super) type PieceSet = u64;

/// The indices in a set, lowest first.
pub(super) fn members(mut pieces: PieceSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if pieces == 0 {
            return None;
        }
        let piece = pieces.trailing_zeros() as usize;
        pieces &= pieces - 1;
        Some(piece)
    })
}

pub(super) fn contains(pieces: PieceSet, piece: usize) -> bool {
    pieces >> piece & 1 == 1
}

/// For each square, the set of the piece that stands there after the move.
struct Occupants([PieceSet; 81]);

impl Occupants {
    fn at(&self, square: Square) -> PieceSet {
        self.0[square.to_index()]
    }

    fn on(&self, squares: Bitboard) -> PieceSet {
        squares.iter().fold(0, |pieces, square| pieces | self.at(square))
    }
}

fn around(square: Square) -> Bitboard {
    attacks(Piece::B_KING, square, Bitboard::EMPTY)
}

/// The mover, and where the kings stand after the move.
struct Viewpoint {
    mover: Color,
    own_king: Option<Square>,
    enemy_king: Option<Square>,
}

pub(super) struct Facts {
    /// The move's number.
    pub number: u16,
    /// Each piece's square on the real board.
    pub squares: [Square; MAX_PIECES],
    kinds: [PieceSet; 2 * KINDS_PER_SIDE as usize],
    files: [PieceSet; LINES as usize],
    ranks: [PieceSet; LINES as usize],
    /// The pieces within each of [`KING_DISTANCES`] of a king.
    near_own_king: [PieceSet; 3],
    near_enemy_king: [PieceSet; 3],
    /// The pieces of the move and of the reply. The next three sets are subsets of this one.
    movers: PieceSet,
    dropped: PieceSet,
    promoted: PieceSet,
    checking: PieceSet,
    unguarded: PieceSet,
    captured_by_move: PieceSet,
    captured_by_reply: PieceSet,
    /// The pieces that the moved one attacked or guarded before its move, and now does not.
    left: PieceSet,
    /// For each piece, those to which it has the [`Relation`] of this name.
    effect: [PieceSet; MAX_PIECES],
    effected_by: [PieceSet; MAX_PIECES],
    adjacent: [PieceSet; MAX_PIECES],
}

impl Facts {
    /// The facts about `mv` in `position`, which is left as it was found.
    pub(super) fn new(position: &mut Position, mv: Move, reply: Move) -> Self {
        let mut facts = Self::empty(position.move_number().min(u16::MAX.into()) as u16);
        let mover = position.turn();
        let moved = Piece::from_parts(mover, position.mover_of(mv));
        let captured = position.piece_on(mv.to_sq());
        let reached_before = if mv.is_drop() {
            Bitboard::EMPTY
        } else {
            attacks(moved, mv.from_sq(), position.occupied())
        };

        position.play(mv);
        let view =
            Viewpoint { mover, own_king: position.king(mover), enemy_king: position.king(!mover) };
        let mut occupants = Occupants([0; 81]);
        occupants.0[mv.to_sq().to_index()] = 1 << MOVED;
        facts.place(MOVED, moved, mv.to_sq(), &view);
        let others = position.occupied().iter().filter(|&square| square != mv.to_sq());
        for (index, square) in (REPLY + 1..).zip(others) {
            occupants.0[square.to_index()] = 1 << index;
            facts.place(index, position.piece_on(square).expect("a piece"), square, &view);
        }
        if let Some(captured) = captured {
            facts.place(CAPTURED, captured, mv.to_sq(), &view);
            facts.captured_by_move = 1 << CAPTURED;
        }
        facts.relate_all(position, &occupants);
        facts.left = occupants.on(reached_before) & !facts.effect[MOVED] & !(1 << MOVED);
        facts.note_move(MOVED, mv, position.in_check());

        let replying = Piece::from_parts(!mover, position.mover_of(reply));
        position.play(reply);
        facts.place(REPLY, replying, reply.to_sq(), &view);
        facts.captured_by_reply = occupants.at(reply.to_sq());
        facts.note_move(REPLY, reply, position.in_check());
        facts.relate_reply(position, reply.to_sq(), &occupants);
        facts.unguarded = facts.find_unguarded();

        position.undo();
        position.undo();
        facts
    }

    fn empty(number: u16) -> Self {
        Self {
            number,
            squares: [Square::from_index(0); _],
            kinds: [0; _],
            files: [0; _],
            ranks: [0; _],
            near_own_king: [0; _],
            near_enemy_king: [0; _],
            movers: 0,
            dropped: 0,
            promoted: 0,
            checking: 0,
            unguarded: 0,
            captured_by_move: 0,
            captured_by_reply: 0,
            left: 0,
            effect: [0; _],
            effected_by: [0; _],
            adjacent: [0; _],
        }
    }

    /// Records the kind and the place of the piece with this `index`.
    fn place(&mut self, index: usize, piece: Piece, square: Square, view: &Viewpoint) {
        let bit = 1 << index;
        self.squares[index] = square;
        for kind in kind_and_groups(kind_of(piece.piece_type(), piece.color() != view.mover)) {
            self.kinds[usize::from(kind)] |= bit;
        }
        let (file, rank) = coordinates(square, view.mover);
        for (lines, line) in [(&mut self.files, file - 1), (&mut self.ranks, rank - 1)] {
            lines[line] |= bit;
            lines[usize::from(FIRST_THIRD) + line / 3] |= bit;
        }
        for (near, king) in
            [(&mut self.near_own_king, view.own_king), (&mut self.near_enemy_king, view.enemy_king)]
        {
            let Some(king) = king else { continue };
            for (pieces, limit) in near.iter_mut().zip(KING_DISTANCES) {
                if (1..=limit as i8).contains(&king.distance(square)) {
                    *pieces |= bit;
                }
            }
        }
    }

    /// Records the relations among the pieces of the position after the move.
    fn relate_all(&mut self, position: &Position, occupants: &Occupants) {
        for (square, piece) in position.pieces() {
            let index = occupants.at(square).trailing_zeros() as usize;
            self.effect[index] = occupants.on(attacks(piece, square, position.occupied()));
            for target in members(self.effect[index]) {
                self.effected_by[target] |= 1 << index;
            }
            self.adjacent[index] = occupants.on(around(square));
        }
    }

    /// Records the relations from the reply's piece, which stands on `to` in the `position` after the
    /// reply. No other piece gets a relation to it, so theirs still describe the position before the reply.
    fn relate_reply(&mut self, position: &Position, to: Square, occupants: &Occupants) {
        let occupied = position.occupied();
        for (square, piece) in position.pieces() {
            let reach = attacks(piece, square, occupied);
            if square == to {
                self.effect[REPLY] = occupants.on(reach & occupied);
            } else if reach.test(to) {
                self.effected_by[REPLY] |= occupants.at(square);
            }
        }
        self.adjacent[REPLY] = occupants.on(around(to) & occupied);
    }

    fn note_move(&mut self, index: usize, mv: Move, checks: bool) {
        self.movers |= 1 << index;
        self.dropped |= PieceSet::from(mv.is_drop()) << index;
        self.promoted |= PieceSet::from(mv.is_promotion()) << index;
        self.checking |= PieceSet::from(checks) << index;
    }

    fn find_unguarded(&self) -> PieceSet {
        let mut unguarded = 0;
        for group in [ANY_PIECE, ANY_ENEMY_PIECE] {
            let side = self.kinds[usize::from(group)];
            for piece in members(side & !(1 << CAPTURED)) {
                if self.effected_by[piece] & side == 0 {
                    unguarded |= 1 << piece;
                }
            }
        }
        unguarded
    }

    /// The pieces to which `piece` has `relation`.
    #[inline]
    pub(super) fn related(&self, relation: Relation, piece: usize) -> PieceSet {
        match (relation, piece) {
            (Relation::Effect, _) => self.effect[piece],
            (Relation::EffectedBy, _) => self.effected_by[piece],
            (Relation::Adjacent, _) => self.adjacent[piece],
            (Relation::Captures, MOVED) => self.captured_by_move,
            (Relation::Captures, REPLY) => self.captured_by_reply,
            (Relation::Left, MOVED) => self.left,
            (Relation::Next, MOVED) => 1 << REPLY,
            _ => 0,
        }
    }

    /// The pieces that pass `test`.
    #[inline]
    pub(super) fn passing(&self, test: Test) -> PieceSet {
        let movers_with =
            |pieces: PieceSet, wanted: bool| if wanted { pieces } else { self.movers & !pieces };
        // Halving the distances 1, 2 and 4 gives their places in `KING_DISTANCES`.
        let place_of = |distance: u8| usize::from(distance / 2);
        let reply_if = |holds: bool| PieceSet::from(holds) << REPLY;
        let reply_if_related = |relation| reply_if(contains(self.related(relation, REPLY), MOVED));
        match test {
            Test::Kind(kind) => self.kinds[usize::from(kind)],
            Test::File(line) => self.files[usize::from(line)],
            Test::Rank(line) => self.ranks[usize::from(line)],
            Test::Dropped(wanted) => movers_with(self.dropped, wanted),
            Test::Promotes(wanted) => movers_with(self.promoted, wanted),
            Test::CapturesNothing => {
                PieceSet::from(self.captured_by_move == 0) << MOVED
                    | reply_if(self.captured_by_reply == 0)
            }
            Test::Checks => self.checking,
            Test::Unguarded => self.unguarded,
            Test::OwnKing(distance) => self.near_own_king[place_of(distance)],
            Test::EnemyKing(distance) => self.near_enemy_king[place_of(distance)],
            Test::ToMoved(relation @ Relation::Effect) => {
                self.effected_by[MOVED] | reply_if_related(relation)
            }
            Test::ToMoved(relation @ Relation::EffectedBy) => {
                self.effect[MOVED] | reply_if_related(relation)
            }
            Test::ToMoved(relation) => reply_if_related(relation),
            Test::Until(stage) => PieceSet::from(self.number <= stage) << MOVED,
            Test::After(stage) => PieceSet::from(self.number > stage) << MOVED,
        }
    }
}
