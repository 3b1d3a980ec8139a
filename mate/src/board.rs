//! The solver's own board: small enough to copy at every move, and always seen by the attacker.

use crate::bits::*;
use crate::hand::Hand;

/// The origin of a drop, and the square of an absent king.
pub(crate) const NO_SQUARE: u8 = 81;

/// A move. `kind` is the piece as it arrives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct BoardMove {
    pub from: u8,
    pub to: u8,
    pub kind: u8,
}

impl BoardMove {
    #[inline(always)]
    pub(crate) fn is_drop(self) -> bool {
        self.from == NO_SQUARE
    }
}

/// A piece on the board.
#[derive(Clone, Copy)]
pub(crate) struct PlacedPiece {
    pub side: usize,
    pub kind: u8,
    pub square: u8,
}

/// SplitMix64's finaliser.
pub(crate) const fn mix(seed: u64) -> u64 {
    let x = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// By square and `16 * side + kind`. No piece, and a piece nowhere, have the key 0.
static KEYS: [[u64; 32]; 82] = table!(square < 82, [0; 32] =>
    table!(piece < 32, 0 => if square == 81 || piece % 16 == 0 { 0 } else { mix((square * 32 + piece) as u64) }));
const TURN_KEY: u64 = mix(1 << 40);

/// For each kind, the bitboard in `Board::groups` that holds it: promoted small pieces go with
/// golds, horses with bishops and dragons with rooks. Group 0 holds kings, and horses and dragons
/// again.
const GROUP: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 0, 7, 7, 7, 7, 5, 6, 0];

#[derive(Clone, Copy)]
pub(crate) struct Board {
    groups: [Bits; 8],
    /// The squares of each side's pieces.
    pub sides: [Bits; 2],
    /// A hash of the board, the turn and the set of pieces in use. It leaves out the hands, so that
    /// the table can compare positions that differ only in them.
    pub key: u64,
    pub hands: [Hand; 2],
    pub kings: [u8; 2],
    /// The kind on each square, or 0. The last is for `NO_SQUARE`, and is always 0.
    kinds: [u8; 82],
    /// See [`Board::relaxed`].
    pub is_relaxed: bool,
}

/// The squares that one side attacks, as far as they matter near the defender's king.
#[derive(Default)]
pub(crate) struct AttackMap {
    /// Attacked by at least one piece.
    pub once: Bits,
    /// Attacked by at least two.
    pub twice: Bits,
    pub by_sliders: Bits,
}

#[inline(always)]
fn piece_key(side: usize, kind: u8, square: u8) -> u64 {
    KEYS[usize::from(square)][16 * side + usize::from(kind & 15)]
}

impl Board {
    /// A board with the attacker to move.
    pub(crate) fn new(pieces: impl Iterator<Item = PlacedPiece>, hands: [Hand; 2]) -> Self {
        let mut board = Self {
            groups: [0; 8],
            sides: [0; 2],
            key: 0,
            hands,
            kings: [NO_SQUARE; 2],
            kinds: [0; 82],
            is_relaxed: false,
        };
        let mut set = hands[ATTACKER].sum(hands[DEFENDER]);
        for PlacedPiece { side, kind, square } in pieces {
            board.put(side, kind, square);
            board.key ^= piece_key(side, kind, square);
            if kind != KING {
                set = set.with(kind);
            }
        }
        // The table stores only the attacker's hand. That determines the defender's only if the
        // set of pieces is the same, so the set is part of the key.
        board.key ^= mix(u64::from(set.0) << 16);
        board
    }

    /// The position under rules that favour the attacker and have far fewer lines: a dropped pawn
    /// may mate, so pawns, bishops and rooks always promote. No mate here means none under the
    /// real rules either, as long as the attacker has no king for a promotion to matter to.
    pub(crate) fn relaxed(&self) -> Option<Self> {
        let key = self.key ^ mix(u64::MAX);
        (self.kings[ATTACKER] == NO_SQUARE).then_some(Self { key, is_relaxed: true, ..*self })
    }

    /// The same position with the roles exchanged.
    pub(crate) fn reversed(&self) -> Self {
        let pieces = |side: usize| {
            Squares(self.sides[side]).map(move |square| PlacedPiece {
                side: 1 - side,
                kind: self.kind(square),
                square: 80 - square,
            })
        };
        Self::new(
            pieces(ATTACKER).chain(pieces(DEFENDER)),
            [self.hands[DEFENDER], self.hands[ATTACKER]],
        )
    }

    #[inline(always)]
    fn toggle(&mut self, side: usize, kind: u8, square: u8) {
        self.sides[side] ^= bit(square);
        self.groups[usize::from(GROUP[usize::from(kind & 15)] & 7)] ^= bit(square);
        if kind >= HORSE {
            self.groups[0] ^= bit(square);
        }
    }

    #[inline(always)]
    fn put(&mut self, side: usize, kind: u8, square: u8) {
        self.toggle(side, kind, square);
        self.kinds[usize::from(square)] = kind;
        if kind == KING {
            self.kings[side] = square;
        }
    }

    /// The kind on a square, or 0.
    #[inline(always)]
    pub(crate) fn kind(&self, square: u8) -> u8 {
        self.kinds[usize::from(square)]
    }

    /// Both sides' pieces that move as the unpromoted `kind`, or as it and a king.
    #[inline(always)]
    pub(crate) fn group(&self, kind: u8) -> Bits {
        self.groups[usize::from(kind)]
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bits {
        self.sides[ATTACKER] | self.sides[DEFENDER]
    }

    #[inline(always)]
    pub(crate) fn sliders(&self) -> Bits {
        self.group(LANCE) | self.group(BISHOP) | self.group(ROOK)
    }

    #[inline(always)]
    pub(crate) fn key_after(&self, side: usize, mv: BoardMove) -> u64 {
        self.key
            ^ TURN_KEY
            ^ piece_key(side, self.kind(mv.from), mv.from)
            ^ piece_key(1 - side, self.kind(mv.to), mv.to)
            ^ piece_key(side, mv.kind, mv.to)
    }

    #[inline(always)]
    pub(crate) fn hand_after(&self, side: usize, mv: BoardMove) -> Hand {
        match self.kind(mv.to) {
            _ if mv.is_drop() => self.hands[side].without(mv.kind),
            0 => self.hands[side],
            captured => self.hands[side].with(captured),
        }
    }

    #[inline(always)]
    pub(crate) fn after(&self, side: usize, mv: BoardMove) -> Self {
        let mut next = *self;
        next.key = self.key_after(side, mv);
        next.hands[side] = self.hand_after(side, mv);
        if !mv.is_drop() {
            next.toggle(side, self.kind(mv.from), mv.from);
            next.kinds[usize::from(mv.from)] = 0;
            if self.kind(mv.to) != 0 {
                next.toggle(1 - side, self.kind(mv.to), mv.to);
            }
        }
        next.put(side, mv.kind, mv.to);
        next
    }

    /// The sliders of `side` that would attack `square` on an empty board.
    #[inline(always)]
    fn sliders_in_line(&self, side: usize, square: u8) -> Bits {
        let OpenLines { rook, bishop } = open_lines(square);
        let lance = lance_line(1 - side, square);
        (rook & self.group(ROOK) | bishop & self.group(BISHOP) | lance & self.group(LANCE))
            & self.sides[side]
    }

    #[inline(always)]
    pub(crate) fn attackers(&self, side: usize, square: u8, occupied: Bits) -> Bits {
        let stepping = |kind| step_attacks(1 - side, kind, square) & self.group(kind & 7);
        let close =
            stepping(PAWN) | stepping(KNIGHT) | stepping(SILVER) | stepping(GOLD) | stepping(KING);
        let open = Squares(self.sliders_in_line(side, square))
            .filter(|&slider| between(square, slider) & occupied == 0);
        open.fold(close & self.sides[side], |found, slider| found | bit(slider))
    }

    /// The pieces that check `side`'s king.
    #[inline(always)]
    pub(crate) fn checkers(&self, side: usize) -> Bits {
        match self.kings[side] {
            NO_SQUARE => 0,
            king => self.attackers(1 - side, king, self.occupied()),
        }
    }

    /// The pieces of either side that alone stand between `side`'s king and a slider.
    #[inline(always)]
    pub(crate) fn king_blockers(&self, side: usize) -> Bits {
        let king = self.kings[side];
        let sliders = if king == NO_SQUARE { 0 } else { self.sliders_in_line(1 - side, king) };
        let lines = Squares(sliders).map(|slider| between(king, slider) & self.occupied());
        lines.filter(|&pieces| !more_than_one(pieces)).fold(0, |all, piece| all | piece)
    }

    /// The squares where a piece could be put between `side`'s king and its `checkers`.
    #[inline(always)]
    pub(crate) fn interposition_squares(&self, side: usize, checkers: Bits) -> Bits {
        if checkers == 0 || more_than_one(checkers) {
            0
        } else {
            between(self.kings[side], checkers.trailing_zeros() as u8)
        }
    }

    #[inline(always)]
    pub(crate) fn has_pawn_on_file(&self, side: usize, square: u8) -> bool {
        self.group(PAWN) & self.sides[side] & file(square) != 0
    }

    /// What `side` attacks around the defender's king. That king blocks no line, and its own
    /// attacks are left out.
    #[inline(always)]
    pub(crate) fn attack_map(&self, side: usize) -> AttackMap {
        let king = self.kings[DEFENDER];
        let (occupied, pieces) = (self.occupied() ^ bit(king), self.sides[side] & !bit(king));
        let pawns = pieces & self.group(PAWN);
        let mut attacked = AttackMap {
            once: if side == ATTACKER { pawns >> 1 } else { pawns << 1 },
            ..AttackMap::default()
        };
        for square in Squares(pieces & self.sliders()) {
            let attacks = attacks(side, self.kind(square), square, occupied);
            attacked.add(attacks);
            attacked.by_sliders |= attacks;
        }
        for square in Squares(pieces & near(king) & !pawns & !self.sliders()) {
            attacked.add(step_attacks(side, self.kind(square), square));
        }
        attacked
    }

    /// Where the defender's king can go, given the squares that the attacker attacks.
    #[inline(always)]
    pub(crate) fn escapes(&self, attacked: &AttackMap) -> Bits {
        step_attacks(DEFENDER, KING, self.kings[DEFENDER]) & !self.sides[DEFENDER] & !attacked.once
    }
}

impl AttackMap {
    #[inline(always)]
    fn add(&mut self, attacks: Bits) {
        self.twice |= self.once & attacks;
        self.once |= attacks;
    }

    /// Whether another piece guards the square that this side's `mv` goes to.
    #[inline(always)]
    pub(crate) fn supports(&self, mv: BoardMove) -> bool {
        has(if mv.is_drop() { self.once } else { self.twice }, mv.to)
    }
}
