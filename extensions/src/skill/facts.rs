//! The background knowledge about one move, as sets of pieces.
//!
//! The pieces are those on the board after the move, seen by the mover, with two more: the one
//! that it captured, and the piece of the reply on its new square.

use shogi::{Bitboard, Move, Piece, PieceType, Position, Square, attacks, coordinates};

use super::clause::{Relation, Test};

pub(super) const MOVED: usize = 0;
pub(super) const CAPTURED: usize = 1;
pub(super) const REPLY: usize = 2;
const PIECES: usize = 42;

/// One side's kinds: the fourteen in [`PieceType`]'s order, then 小駒, 大駒 and all of them.
/// The mover's come first. As in the paper, the king counts as a major piece.
pub(super) const KINDS: u8 = 17;
/// Files or ranks 1 to 9, then their three thirds.
pub(super) const LINES: u8 = 12;
pub(super) const DISTANCES: [u8; 3] = [1, 2, 4];
pub(super) const STAGES: [u16; 3] = [20, 40, 70];

pub(super) fn members(mut pieces: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let piece = (pieces != 0).then(|| pieces.trailing_zeros() as usize)?;
        pieces &= pieces - 1;
        Some(piece)
    })
}

/// The kind itself and the groups that it is in.
pub(super) fn kind_and_groups(kind: u8) -> [u8; 3] {
    let (side, own) = (kind / KINDS * KINDS, PieceType::new((kind % KINDS + 1) as i8));
    let is_major = matches!(own, PieceType::KING)
        || matches!(own.demote(), PieceType::ROOK | PieceType::BISHOP);
    [kind, side + 14 + u8::from(is_major), side + 16]
}

impl Test {
    /// The mode declarations' constants: every test that a clause may use.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let flags =
            [true, false].into_iter().flat_map(|flag| [Self::Dropped(flag), Self::Promotes(flag)]);
        let relations =
            [Relation::Effect, Relation::EffectedBy, Relation::Captures].map(Self::ToMoved);
        (0..2 * KINDS)
            .map(Self::Kind)
            .chain((0..LINES).flat_map(|line| [Self::File(line), Self::Rank(line)]))
            .chain(flags)
            .chain([Self::CapturesNothing, Self::Checks, Self::Unguarded])
            .chain(
                DISTANCES
                    .into_iter()
                    .flat_map(|distance| [Self::OwnKing(distance), Self::EnemyKing(distance)]),
            )
            .chain(relations)
            .chain(STAGES.into_iter().flat_map(|stage| [Self::Until(stage), Self::After(stage)]))
    }
}

pub(super) struct Facts {
    /// The move's number.
    pub number: u16,
    /// Each piece's square on the real board.
    pub squares: [Square; PIECES],
    kinds: [u64; 2 * KINDS as usize],
    files: [u64; LINES as usize],
    ranks: [u64; LINES as usize],
    /// By the mover's king and the other, then by [`DISTANCES`].
    near: [[u64; 3]; 2],
    /// The pieces that made a move, and those of them that were dropped, promoted or checked.
    movers: u64,
    dropped: u64,
    promoted: u64,
    checking: u64,
    unguarded: u64,
    /// By the move, and by the reply.
    captured: [u64; 2],
    left: u64,
    effect: [u64; PIECES],
    effected_by: [u64; PIECES],
    adjacent: [u64; PIECES],
}

impl Facts {
    /// `before` is left as it was found.
    pub(super) fn new(before: &mut Position, mv: Move, reply: Move) -> Self {
        let (mover, number) = (before.turn(), before.move_number().min(u16::MAX.into()) as u16);
        let (moved, taken) =
            (Piece::from_parts(mover, before.mover_of(mv)), before.piece_on(mv.to_sq()));
        let reached = if mv.is_drop() {
            Bitboard::EMPTY
        } else {
            attacks(moved, mv.from_sq(), before.occupied())
        };
        let position = before;
        position.play(mv);
        let mut facts = Self::empty(number);
        let kings = [mover, !mover].map(|color| position.king(color));
        let mut at = [0_u64; 81];
        let others = position.occupied().iter().filter(|&square| square != mv.to_sq());
        for (index, square) in [(MOVED, mv.to_sq())].into_iter().chain((REPLY + 1..).zip(others)) {
            at[square.to_index()] = 1 << index;
            let piece =
                if index == MOVED { moved } else { position.piece_on(square).expect("a piece") };
            facts.place(index, piece, square, mover, kings);
        }
        taken.into_iter().for_each(|piece| facts.place(CAPTURED, piece, mv.to_sq(), mover, kings));
        let on = |at: &[u64; 81], squares: Bitboard| {
            squares.iter().fold(0, |pieces, square| pieces | at[square.to_index()])
        };
        let around = |square| attacks(Piece::B_KING, square, Bitboard::EMPTY);
        for (square, piece) in position.pieces() {
            let index = at[square.to_index()].trailing_zeros() as usize;
            facts.relate(index, on(&at, attacks(piece, square, position.occupied())));
            facts.adjacent[index] = on(&at, around(square));
        }
        facts.left = on(&at, reached) & !facts.effect[MOVED] & !(1 << MOVED);
        facts.note_move(MOVED, mv, position.in_check(), taken.map_or(0, |_| 1 << CAPTURED));

        // The reply is one more piece. What it bears on, and what bears on it, is as it is then;
        // but only it leads there, so that the position after our move stays as it was.
        let (answering, prey) =
            (Piece::from_parts(!mover, position.mover_of(reply)), at[reply.to_sq().to_index()]);
        position.play(reply);
        facts.place(REPLY, answering, reply.to_sq(), mover, kings);
        facts.note_move(REPLY, reply, position.in_check(), prey);
        let later = |squares: Bitboard| on(&at, squares & position.occupied());
        for (square, piece) in position.pieces() {
            let reach = attacks(piece, square, position.occupied());
            if square == reply.to_sq() {
                facts.effect[REPLY] = later(reach);
            } else if reach.test(reply.to_sq()) {
                facts.effected_by[REPLY] |= at[square.to_index()];
            }
        }
        facts.adjacent[REPLY] = later(around(reply.to_sq()));
        let sides = [16, KINDS as usize + 16].map(|all| facts.kinds[all]);
        let is_unguarded = |&index: &usize| {
            facts.effected_by[index] & sides[usize::from(sides[0] >> index & 1 == 0)] == 0
        };
        facts.unguarded = members((sides[0] | sides[1]) & !(1 << CAPTURED))
            .filter(is_unguarded)
            .fold(0, |pieces, index| pieces | 1 << index);
        position.undo();
        position.undo();
        facts
    }

    fn empty(number: u16) -> Self {
        let none = [0; PIECES];
        Self {
            number,
            squares: [Square::from_index(0); PIECES],
            kinds: [0; _],
            files: [0; _],
            ranks: [0; _],
            near: [[0; 3]; 2],
            movers: 0,
            dropped: 0,
            promoted: 0,
            checking: 0,
            unguarded: 0,
            captured: [0; 2],
            left: 0,
            effect: none,
            effected_by: none,
            adjacent: none,
        }
    }

    fn place(
        &mut self,
        index: usize,
        piece: Piece,
        square: Square,
        mover: shogi::Color,
        kings: [Option<Square>; 2],
    ) {
        let (bit, (file, rank)) = (1 << index, coordinates(square, mover));
        self.squares[index] = square;
        let kind =
            u8::from(piece.color() != mover) * KINDS + piece.piece_type().to_index() as u8 - 1;
        kind_and_groups(kind).into_iter().for_each(|kind| self.kinds[usize::from(kind)] |= bit);
        for (lines, line) in [(&mut self.files, file - 1), (&mut self.ranks, rank - 1)] {
            lines[line] |= bit;
            lines[9 + line / 3] |= bit;
        }
        for (near, king) in self.near.iter_mut().zip(kings) {
            let within = |limit: u8| {
                king.is_some_and(|king| (1..=limit as i8).contains(&king.distance(square)))
            };
            near.iter_mut()
                .zip(DISTANCES)
                .filter(|(_, limit)| within(*limit))
                .for_each(|(pieces, _)| *pieces |= bit);
        }
    }

    fn relate(&mut self, index: usize, targets: u64) {
        self.effect[index] = targets;
        members(targets).for_each(|target| self.effected_by[target] |= 1 << index);
    }

    fn note_move(&mut self, index: usize, mv: Move, checks: bool, captured: u64) {
        self.movers |= 1 << index;
        self.dropped |= u64::from(mv.is_drop()) << index;
        self.promoted |= u64::from(mv.is_promotion()) << index;
        self.checking |= u64::from(checks) << index;
        self.captured[usize::from(index == REPLY)] = captured;
    }

    #[inline]
    pub(super) fn related(&self, relation: Relation, piece: usize) -> u64 {
        match (relation, piece) {
            (Relation::Effect, _) => self.effect[piece],
            (Relation::EffectedBy, _) => self.effected_by[piece],
            (Relation::Adjacent, _) => self.adjacent[piece],
            (Relation::Captures, MOVED) => self.captured[0],
            (Relation::Captures, REPLY) => self.captured[1],
            (Relation::Left, MOVED) => self.left,
            (Relation::Next, MOVED) => 1 << REPLY,
            _ => 0,
        }
    }

    #[inline]
    pub(super) fn passing(&self, test: Test) -> u64 {
        let flagged =
            |pieces: u64, wanted: bool| if wanted { pieces } else { self.movers & !pieces };
        let near = |side: usize, distance: u8| self.near[side][usize::from(distance / 2)];
        let reply_if = |holds: bool| u64::from(holds) << REPLY;
        let to_moved = |relation| reply_if(self.related(relation, REPLY) & 1 << MOVED != 0);
        match test {
            Test::Kind(kind) => self.kinds[usize::from(kind)],
            Test::File(line) => self.files[usize::from(line)],
            Test::Rank(line) => self.ranks[usize::from(line)],
            Test::Dropped(wanted) => flagged(self.dropped, wanted),
            Test::Promotes(wanted) => flagged(self.promoted, wanted),
            Test::CapturesNothing => {
                u64::from(self.captured[0] == 0) << MOVED | reply_if(self.captured[1] == 0)
            }
            Test::Checks => self.checking,
            Test::Unguarded => self.unguarded,
            Test::OwnKing(distance) => near(0, distance),
            Test::EnemyKing(distance) => near(1, distance),
            Test::ToMoved(relation @ Relation::Effect) => {
                self.effected_by[MOVED] | to_moved(relation)
            }
            Test::ToMoved(relation @ Relation::EffectedBy) => {
                self.effect[MOVED] | to_moved(relation)
            }
            Test::ToMoved(relation) => to_moved(relation),
            Test::Until(stage) => u64::from(self.number <= stage) << MOVED,
            Test::After(stage) => u64::from(self.number > stage) << MOVED,
        }
    }
}
