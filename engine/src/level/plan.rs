//! Opening plans: where the rook goes, and which castle is built.

use shogi::{Color, Move, PieceType, Position, coordinates};
use strum::{Display, VariantArray};

/// A plan is given up after this move.
const LAST_MOVE: u32 = 50;
/// So many of a plan's next moves are tried, in case the first is unsafe.
const LOOKAHEAD: usize = 3;

/// The kind of opening that a level plays.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Default,
    Display,
    VariantArray,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Opening {
    /// Either, by chance.
    #[default]
    Any,
    /// 居飛車.
    Static,
    /// 振り飛車.
    Ranging,
}

// Written as Black would play them.
const STATIC_PLANS: [&str; 5] = [
    // 矢倉, 雁木, 舟囲い, 左美濃, カニ囲い
    "7g7f 7i6h 6h7g 2g2f 6i7h 3i4h 5i6i 4i5h 5g5f 6g6f 5h6g 8h7i 7i6h 6i7i 7i8h",
    "7g7f 6g6f 7i6h 6h6g 6i7h 2g2f 5i6i 4i5h 3i4h 5g5f",
    "2g2f 7g7f 3i4h 5i6h 6h7h 4i5h 5g5f 9g9f",
    "2g2f 7g7f 2f2e 5i6h 7i7h 6h7i 4i5h 3i4h",
    "2g2f 6i7h 7g7f 7i6h 5i6i 4i5h 2f2e 3i3h",
];
const RANGING_PLANS: [&str; 4] = [
    // 四間飛車, 三間飛車 and 中飛車 with 美濃囲い; 四間飛車穴熊
    "7g7f 6g6f 2h6h 8h7g 7i7h 5i4h 4h3h 3h2h 3i3h 6i5h 1g1f",
    "7g7f 6g6f 2h7h 8h7g 7i6h 5i4h 4h3h 3h2h 3i3h 6i5h 1g1f",
    "5g5f 2h5h 7g7f 8h7g 5i4h 4h3h 3h2h 3i3h 7i6h 1g1f",
    "7g7f 6g6f 2h6h 8h7g 7i7h 5i4h 4h3h 3h2h 1i1h 2h1i 3i2h 4i3i 6i5h",
];

/// One side's plan, as far as it is still to be played.
pub(super) struct Plan {
    remaining: Vec<Move>,
    is_ranging: bool,
}

/// Whether the game is known from its start, with the side to move's pieces in their places.
/// A handicap's giver has too few pieces for a plan.
fn began_with_all_pieces(position: &Position) -> bool {
    let (first, usual) = (position.first(), Position::start());
    let mut own = usual.pieces().filter(|(_, piece)| piece.color() == position.turn());
    own.all(|(square, piece)| first.piece_on(square) == Some(piece))
}

impl Plan {
    /// The plan of the side to move, which `seed` picks. `None` once the opening is over.
    pub(super) fn of(position: &Position, opening: Opening, seed: u64) -> Option<Self> {
        if position.move_number() > LAST_MOVE || !began_with_all_pieces(position) {
            return None;
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        let is_ranging =
            if opening == Opening::Any { rng.bool() } else { opening == Opening::Ranging };
        let plans: &[&str] = if is_ranging { &RANGING_PLANS } else { &STATIC_PLANS };
        let played: Vec<Move> = position.moves().rev().skip(1).step_by(2).flatten().collect();
        let steps = plans[rng.usize(..plans.len())].split(' ').filter_map(Move::from_usi);
        let oriented = |mv: Move| match position.turn() {
            Color::Black => mv,
            Color::White => Move::normal(mv.from_sq().flip(), mv.to_sq().flip()),
        };
        let remaining = steps.map(oriented).filter(|mv| !played.contains(mv)).collect();
        Some(Self { remaining, is_ranging })
    }

    /// Where in the plan the rook ranges, if it has yet to.
    fn rook_step(&self, position: &Position) -> Option<usize> {
        self.remaining.iter().position(|mv| {
            position.piece_on(mv.from_sq()).is_some_and(|it| it.piece_type() == PieceType::ROOK)
        })
    }

    /// The legal moves that would carry it on, the most urgent first.
    pub(super) fn next_moves(&self, position: &Position) -> Vec<Move> {
        // The king waits for the rook to pass.
        let due = self.rook_step(position).map_or(self.remaining.len(), |step| step + 1);
        let moves = self.remaining[..due].iter().copied().filter(|&mv| position.is_legal(mv));
        moves.take(LOOKAHEAD).collect()
    }

    /// Whether the quiet move `mv`, which is not in the plan, would undo it.
    pub(super) fn is_spoiled_by(&self, position: &Position, mv: Move) -> bool {
        if mv.is_drop() || position.captured_by(mv).is_some() || position.in_check() {
            return false;
        }
        let (file, rank) = coordinates(mv.to_sq(), position.turn());
        let has_to_range = self.rook_step(position).is_some();
        match position.mover_of(mv) {
            PieceType::ROOK if has_to_range => true,
            PieceType::ROOK => rank >= 8 && (file >= 5) != self.is_ranging,
            PieceType::KING => true,
            _ => has_to_range && rank == 8 && file <= 7,
        }
    }
}

#[test]
fn every_plan_can_be_played_to_its_end_by_either_side() {
    for seed in 0..100 {
        let mut position = Position::parse(["startpos", "startpos moves pass"][seed % 2]).unwrap();
        let plan = |position: &Position| Plan::of(position, Opening::Any, seed as u64 / 2).unwrap();
        while let Some(&mv) = plan(&position).next_moves(&position).first() {
            position.play(mv);
            position.pass();
        }
        assert!(
            plan(&position).remaining.is_empty() && position.move_number() > 16,
            "{position:?}"
        );
    }
}
