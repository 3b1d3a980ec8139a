//! Bitboards and attack tables for the solver's own board.
//!
//! Bit `9 * file + rank` is a square. The attacker always moves towards rank 0.

pub(crate) type Bits = u128;

// The two sides, as indices into arrays. The other side is `1 - side`.
pub(crate) const ATTACKER: usize = 0;
pub(crate) const DEFENDER: usize = 1;

// Kinds are numbered as `shogi::PieceType`; promotion adds 8.
pub(crate) const PAWN: u8 = 1;
pub(crate) const LANCE: u8 = 2;
pub(crate) const KNIGHT: u8 = 3;
pub(crate) const SILVER: u8 = 4;
pub(crate) const BISHOP: u8 = 5;
pub(crate) const ROOK: u8 = 6;
pub(crate) const GOLD: u8 = 7;
pub(crate) const KING: u8 = 8;
pub(crate) const PROMOTED: u8 = 8;
pub(crate) const HORSE: u8 = 13;
pub(crate) const DRAGON: u8 = 14;

pub(crate) const ALL: Bits = (1 << 81) - 1;

/// Builds an array at compile time: `table!(i < 81, 0 => f(i))` holds `f(0)` to `f(80)`. The `0`
/// is any value of the right type.
macro_rules! table {
    ($index:ident < $len:expr, $fill:expr => $value:expr) => {{
        let (mut table, mut $index) = ([$fill; $len], 0);
        while $index < $len {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}
pub(crate) use table;

/// As (file, rank). The first four lead to higher bits, and `d + 4` is the opposite of `d`.
const DIRECTIONS: [(i32, i32); 8] =
    [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)];
const FIRST_STRAIGHT: usize = 0;
const FIRST_DIAGONAL: usize = 2;

/// The direction in which `side`'s lances move.
#[inline(always)]
fn forward(side: usize) -> usize {
    4 - 4 * side
}

/// The square so many files and ranks away, or nothing if that is off the board.
const fn offset(square: usize, files: i32, ranks: i32) -> Bits {
    let (file, rank) = (square as i32 / 9 + files, square as i32 % 9 + ranks);
    if file < 0 || file > 8 || rank < 0 || rank > 8 { 0 } else { 1 << (9 * file + rank) }
}

/// A rectangle around `square`. Each pair is the least and the greatest offset.
const fn area(square: usize, files: (i32, i32), ranks: (i32, i32)) -> Bits {
    let (mut bits, mut file) = (0, files.0);
    while file <= files.1 {
        let mut rank = ranks.0;
        while rank <= ranks.1 {
            bits |= offset(square, file, rank);
            rank += 1;
        }
        file += 1;
    }
    bits
}

const fn ray(square: usize, direction: usize) -> Bits {
    let (mut bits, mut distance) = (0, 1);
    while distance < 9 {
        bits |=
            offset(square, DIRECTIONS[direction].0 * distance, DIRECTIONS[direction].1 * distance);
        distance += 1;
    }
    bits
}

const fn compute_step_attacks(side: usize, kind: u8, square: usize) -> Bits {
    let forward = if side == ATTACKER { -1 } else { 1 };
    let ahead = area(square, (-1, 1), (forward, forward));
    let beside = offset(square, -1, 0) | offset(square, 1, 0);
    match kind {
        0 | LANCE | BISHOP | ROOK => 0,
        PAWN => offset(square, 0, forward),
        KNIGHT => offset(square, -1, 2 * forward) | offset(square, 1, 2 * forward),
        SILVER => ahead | offset(square, -1, -forward) | offset(square, 1, -forward),
        KING | HORSE | DRAGON => ahead | beside | area(square, (-1, 1), (-forward, -forward)),
        _ => ahead | beside | offset(square, 0, -forward),
    }
}

const fn direction(from: usize, to: usize) -> usize {
    let mut direction = 0;
    while direction < 8 && RAYS[from][direction] >> to & 1 == 0 {
        direction += 1;
    }
    direction
}

static BIT: [Bits; 128] = table!(square < 128, 0 => 1 << square);
static RAYS: [[Bits; 8]; 81] = table!(square < 81, [0; 8] => table!(d < 8, 0 => ray(square, d)));
/// For two squares, the direction from the first to the second, or 8.
static DIRECTION: [[u8; 81]; 81] =
    table!(a < 81, [0; 81] => table!(b < 81, 0 => direction(a, b) as u8));
static STEPS: [[[Bits; 16]; 81]; 2] = table!(side < 2, [[0; 16]; 81] =>
    table!(square < 81, [0; 16] => table!(kind < 16, 0 => compute_step_attacks(side, kind as u8, square))));
static OPEN_LINES: [OpenLines; 81] = table!(square < 81, OpenLines { rook: 0, bishop: 0 } => {
    let r = &RAYS[square];
    OpenLines { rook: r[0] | r[1] | r[4] | r[5], bishop: r[2] | r[3] | r[6] | r[7] }
});
static NEAR: [Bits; 81] = table!(square < 81, 0 => area(square, (-2, 2), (-3, 4)));
static FILES: [Bits; 81] = table!(square < 81, 0 => area(square, (0, 0), (-8, 8)));

/// The `count` ranks furthest from `side`.
const fn far_ranks(side: usize, count: i32) -> Bits {
    if side == ATTACKER { area(0, (0, 8), (0, count - 1)) } else { area(8, (0, 8), (1 - count, 0)) }
}

pub(crate) const PROMOTION_ZONE: [Bits; 2] = [far_ranks(ATTACKER, 3), far_ranks(DEFENDER, 3)];

/// Where a piece may stand unpromoted.
pub(crate) static UNPROMOTED_SQUARES: [[Bits; 16]; 2] = table!(side < 2, [0; 16] => table!(kind < 16, 0 => match kind as u8 {
    PAWN | LANCE => ALL & !far_ranks(side, 1),
    KNIGHT => ALL & !far_ranks(side, 2),
    _ => ALL,
}));

#[inline(always)]
pub(crate) fn bit(square: u8) -> Bits {
    BIT[usize::from(square & 127)]
}

#[inline(always)]
pub(crate) fn has(bits: Bits, square: u8) -> bool {
    bits & bit(square) != 0
}

#[inline(always)]
pub(crate) fn more_than_one(bits: Bits) -> bool {
    bits & bits.wrapping_sub(1) != 0
}

/// The squares of a bitboard, lowest first.
pub(crate) struct Squares(pub Bits);

impl Iterator for Squares {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        if self.0 == 0 {
            return None;
        }
        let square = self.0.trailing_zeros() as u8;
        self.0 &= self.0 - 1;
        Some(square)
    }
}

#[inline(always)]
pub(crate) fn file(square: u8) -> Bits {
    FILES[usize::from(square)]
}

/// Where a short-range piece must stand to check the defender's king on `square` in one move, or
/// to attack a square beside it.
#[inline(always)]
pub(crate) fn near(square: u8) -> Bits {
    NEAR[usize::from(square)]
}

/// The short-range part of a piece's attacks.
#[inline(always)]
pub(crate) fn step_attacks(side: usize, kind: u8, square: u8) -> Bits {
    STEPS[side][usize::from(square)][usize::from(kind & 15)]
}

/// What a rook and a bishop attack on an empty board.
#[derive(Clone, Copy)]
pub(crate) struct OpenLines {
    pub rook: Bits,
    pub bishop: Bits,
}

#[inline(always)]
pub(crate) fn open_lines(square: u8) -> OpenLines {
    OPEN_LINES[usize::from(square)]
}

/// What a lance of `side` attacks on an empty board.
#[inline(always)]
pub(crate) fn lance_line(side: usize, square: u8) -> Bits {
    RAYS[usize::from(square)][forward(side)]
}

/// The ray from `from` that passes `through`, or nothing.
#[inline(always)]
pub(crate) fn ray_through(from: u8, through: u8) -> Bits {
    let direction = DIRECTION[usize::from(from)][usize::from(through)];
    RAYS[usize::from(from)].get(usize::from(direction)).copied().unwrap_or(0)
}

#[inline(always)]
pub(crate) fn between(a: u8, b: u8) -> Bits {
    match usize::from(DIRECTION[usize::from(a)][usize::from(b)]) {
        direction @ 0..8 => RAYS[usize::from(a)][direction] & RAYS[usize::from(b)][direction ^ 4],
        _ => 0,
    }
}

/// The squares in one direction, up to and including the first piece.
#[inline(always)]
fn slide(square: u8, direction: usize, occupied: Bits) -> Bits {
    let ray = RAYS[usize::from(square)][direction];
    let blockers = ray & occupied;
    if direction < 4 {
        ray & (blockers ^ blockers.wrapping_sub(1))
    } else {
        ray & bit((blockers | 1).ilog2() as u8).wrapping_neg()
    }
}

#[inline(always)]
pub(crate) fn attacks(side: usize, kind: u8, square: u8, occupied: Bits) -> Bits {
    // Two neighbouring directions and their opposites.
    let lines = |first: usize| {
        slide(square, first, occupied)
            | slide(square, first + 1, occupied)
            | slide(square, first + 4, occupied)
            | slide(square, first + 5, occupied)
    };
    step_attacks(side, kind, square)
        | match kind {
            LANCE => slide(square, forward(side), occupied),
            ROOK | DRAGON => lines(FIRST_STRAIGHT),
            BISHOP | HORSE => lines(FIRST_DIAGONAL),
            _ => 0,
        }
}
