//! The solver's own board: small enough to copy at every move, and always seen by the attacker.

use crate::bits::*;
use crate::hand::Hand;

/// The origin of a drop, and the square of an absent king.
pub(crate) const NOWHERE: u8 = 81;

/// A move. `kind` is the piece as it arrives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step {
    pub from: u8,
    pub to: u8,
    pub kind: u8,
}

impl Step {
    #[inline(always)]
    pub(crate) fn is_drop(self) -> bool {
        self.from == NOWHERE
    }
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

/// The kind whose bitboard holds each kind. Index 0 holds every piece that steps like a king.
const GROUP: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 0, 7, 7, 7, 7, 5, 6, 0];

#[derive(Clone, Copy)]
pub(crate) struct Board {
    groups: [Bits; 8],
    pub sides: [Bits; 2],
    /// The board and the turn, and the set of pieces in use; not how the hands share them.
    pub key: u64,
    pub hands: [Hand; 2],
    pub kings: [u8; 2],
    kinds: [u8; 82],
    /// See [`Board::relaxed`].
    pub is_relaxed: bool,
}

/// The squares that one side attacks, as far as they matter near the defender's king.
#[derive(Default)]
pub(crate) struct Cover {
    pub once: Bits,
    pub twice: Bits,
    pub from_afar: Bits,
}

#[inline(always)]
fn piece_key(side: usize, kind: u8, square: u8) -> u64 {
    KEYS[usize::from(square)][16 * side + usize::from(kind & 15)]
}

impl Board {
    /// A board from `(side, kind, square)`, with the attacker to move.
    pub(crate) fn new(pieces: impl Iterator<Item = (usize, u8, u8)>, hands: [Hand; 2]) -> Self {
        let mut board = Self {
            groups: [0; 8],
            sides: [0; 2],
            key: 0,
            hands,
            kings: [NOWHERE; 2],
            kinds: [0; 82],
            is_relaxed: false,
        };
        let mut set = hands[0].sum(hands[1]);
        for (side, kind, square) in pieces {
            board.put(side, kind, square);
            board.key ^= piece_key(side, kind, square);
            set = if kind == KING { set } else { set.with(kind) };
        }
        // The attacker's hand tells the defender's only within one set of pieces.
        board.key ^= mix(u64::from(set.0) << 16);
        board
    }

    /// The position under rules that favour the attacker and have far fewer lines: a dropped pawn
    /// may mate, so pawns, bishops and rooks always promote. No mate here means none under the
    /// real rules either, as long as the attacker has no king for a promotion to matter to.
    pub(crate) fn relaxed(&self) -> Option<Self> {
        let key = self.key ^ mix(u64::MAX);
        (self.kings[ATTACKER] == NOWHERE).then_some(Self { key, is_relaxed: true, ..*self })
    }

    /// The same position with the roles exchanged.
    pub(crate) fn reversed(&self) -> Self {
        let pieces = |side: usize| {
            Squares(self.sides[side]).map(move |square| (1 - side, self.kind(square), 80 - square))
        };
        Self::new(pieces(ATTACKER).chain(pieces(DEFENDER)), [self.hands[1], self.hands[0]])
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
        self.sides[0] | self.sides[1]
    }

    #[inline(always)]
    pub(crate) fn sliders(&self) -> Bits {
        self.group(LANCE) | self.group(BISHOP) | self.group(ROOK)
    }

    #[inline(always)]
    pub(crate) fn key_after(&self, side: usize, step: Step) -> u64 {
        self.key
            ^ TURN_KEY
            ^ piece_key(side, self.kind(step.from), step.from)
            ^ piece_key(1 - side, self.kind(step.to), step.to)
            ^ piece_key(side, step.kind, step.to)
    }

    #[inline(always)]
    pub(crate) fn hand_after(&self, side: usize, step: Step) -> Hand {
        match self.kind(step.to) {
            _ if step.is_drop() => self.hands[side].without(step.kind),
            0 => self.hands[side],
            captured => self.hands[side].with(captured),
        }
    }

    #[inline(always)]
    pub(crate) fn after(&self, side: usize, step: Step) -> Self {
        let mut next = *self;
        next.key = self.key_after(side, step);
        next.hands[side] = self.hand_after(side, step);
        if !step.is_drop() {
            next.toggle(side, self.kind(step.from), step.from);
            next.kinds[usize::from(step.from)] = 0;
            if self.kind(step.to) != 0 {
                next.toggle(1 - side, self.kind(step.to), step.to);
            }
        }
        next.put(side, step.kind, step.to);
        next
    }

    /// The sliders of `side` that would attack `square` on an empty board.
    #[inline(always)]
    fn aimed_at(&self, side: usize, square: u8) -> Bits {
        let [rook, bishop, lance] = open_lines(1 - side, square);
        (rook & self.group(ROOK) | bishop & self.group(BISHOP) | lance & self.group(LANCE))
            & self.sides[side]
    }

    #[inline(always)]
    pub(crate) fn attackers(&self, side: usize, square: u8, occupied: Bits) -> Bits {
        let stepping = |kind| steps(1 - side, kind, square) & self.group(kind & 7);
        let close =
            stepping(PAWN) | stepping(KNIGHT) | stepping(SILVER) | stepping(GOLD) | stepping(KING);
        let open = Squares(self.aimed_at(side, square))
            .filter(|&slider| between(square, slider) & occupied == 0);
        open.fold(close & self.sides[side], |found, slider| found | bit(slider))
    }

    /// The pieces that check `side`'s king.
    #[inline(always)]
    pub(crate) fn checkers(&self, side: usize) -> Bits {
        match self.kings[side] {
            NOWHERE => 0,
            king => self.attackers(1 - side, king, self.occupied()),
        }
    }

    /// The pieces of either side that alone stand between `side`'s king and a slider.
    #[inline(always)]
    pub(crate) fn shields(&self, side: usize) -> Bits {
        let king = self.kings[side];
        let sliders = if king == NOWHERE { 0 } else { self.aimed_at(1 - side, king) };
        let lines = Squares(sliders).map(|slider| between(king, slider) & self.occupied());
        lines.filter(|&blockers| !several(blockers)).fold(0, |shields, blocker| shields | blocker)
    }

    /// The squares where a piece could be put between `side`'s king and its `checkers`.
    #[inline(always)]
    pub(crate) fn gap(&self, side: usize, checkers: Bits) -> Bits {
        if checkers == 0 || several(checkers) {
            0
        } else {
            between(self.kings[side], checkers.trailing_zeros() as u8)
        }
    }

    #[inline(always)]
    pub(crate) fn has_pawn_on_file(&self, side: usize, square: u8) -> bool {
        self.group(PAWN) & self.sides[side] & file(square) != 0
    }

    /// What `side` attacks around the defender's king, which neither blocks nor counts.
    #[inline(always)]
    pub(crate) fn cover(&self, side: usize) -> Cover {
        let king = self.kings[DEFENDER];
        let (occupied, pieces) = (self.occupied() ^ bit(king), self.sides[side] & !bit(king));
        let pawns = pieces & self.group(PAWN);
        let mut cover = Cover {
            once: if side == ATTACKER { pawns >> 1 } else { pawns << 1 },
            ..Cover::default()
        };
        for square in Squares(pieces & self.sliders()) {
            let attacks = attacks(side, self.kind(square), square, occupied);
            cover.add(attacks);
            cover.from_afar |= attacks;
        }
        for square in Squares(pieces & near(king) & !pawns & !self.sliders()) {
            cover.add(steps(side, self.kind(square), square));
        }
        cover
    }

    /// Where the defender's king can go, given the attacker's cover.
    #[inline(always)]
    pub(crate) fn escapes(&self, cover: &Cover) -> Bits {
        steps(DEFENDER, KING, self.kings[DEFENDER]) & !self.sides[DEFENDER] & !cover.once
    }
}

impl Cover {
    #[inline(always)]
    fn add(&mut self, attacks: Bits) {
        self.twice |= self.once & attacks;
        self.once |= attacks;
    }

    /// Whether another piece guards the square that this side's `step` goes to.
    #[inline(always)]
    pub(crate) fn supports(&self, step: Step) -> bool {
        has(if step.is_drop() { self.once } else { self.twice }, step.to)
    }
}
