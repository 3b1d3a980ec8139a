//! Our own models: dlshogi's interface, and `input3` with tactical facts that a small network
//! would need many layers to work out.
//!
//! Trained models depend on these definitions: a changed plane needs a new input name.

use shogi::{Bitboard, HAND_KINDS, Piece, PieceType, Square, attacks};

use super::dlshogi::{self, BOARD_PLANES, FLAG_COUNTS, SidePlanes};
use crate::board::{Board, Side};
use crate::kind::{Encoder, Input, Kind, KnownModel};
use crate::{Averaging, Exploration, SearchConstants};

const PER_SIDE: usize = 10;
/// The planes of `input3`.
pub(crate) const EXTRA_PLANES: usize = 2 * PER_SIDE;
const SPATIAL_PLANES: usize = BOARD_PLANES + EXTRA_PLANES;
/// The metadata that gives the version of our format.
pub(crate) const FORMAT_KEY: &str = "kansosen_format";

pub(crate) const SEARCH: SearchConstants = SearchConstants {
    root: Exploration { init: 0.85, base: 25_617.0, first_play_reduction: 0.0 },
    inner: Exploration { init: 1.0, base: 28_288.0, first_play_reduction: 0.27 },
    temperature: 1.1,
    check_factor: 1.0,
    averaging: Averaging::MEAN,
    mate_effort: 1,
};

/// `weights/kansosen.onnx`.
pub(crate) const EMBEDDED: KnownModel = KnownModel {
    name: "embedded",
    bytes: 2_181_190,
    sha256: "0c024cbb68b7991693c5ed5c1930b84275f2f2b06db616dcc26db501dca1e8d7",
    package: None,
    search: SEARCH,
    mate_head: None,
    calibration: include_str!("../../../weights/calibration.json"),
    gate: include_str!("../../../weights/gate.json"),
    mentions: include_str!("../../../weights/mentions.json"),
};

pub(crate) const KIND: Kind = Kind {
    name: "Kansosen",
    recognises: |file| file.metadata(FORMAT_KEY).is_some() || file.has_input("input3"),
    inputs: &[
        Input { name: "input1", first_channel: 0, sizes: &[BOARD_PLANES], is_required: true },
        Input {
            name: "input2",
            first_channel: SPATIAL_PLANES,
            sizes: &FLAG_COUNTS,
            is_required: true,
        },
        Input {
            name: "input3",
            first_channel: BOARD_PLANES,
            sizes: &[EXTRA_PLANES],
            is_required: false,
        },
    ],
    encoder: Encoder { spatial_planes: SPATIAL_PLANES, encode, ..dlshogi::KIND.encoder },
    search: SEARCH,
    known: &[EMBEDDED],
    ..dlshogi::KIND
};

fn encode(board: &Board) -> (Vec<Bitboard>, Vec<f32>) {
    let [ours, theirs] = SidePlanes::both(board);
    let extra = [extra_planes(board, 0, &ours, &theirs), extra_planes(board, 1, &theirs, &ours)];
    // Unlike dlshogi's, our models were trained with no plane set for spare pieces or points.
    let flags = dlshogi::flags(board, |missing| (missing >= 0).then_some(missing));
    ([&ours.0[..], &theirs.0, extra.as_flattened()].concat(), flags)
}

/// Kinds of about equal worth, cheapest first.
const KINDS_BY_VALUE: [&[PieceType]; 4] = {
    use PieceType as P;
    [
        &[P::PAWN, P::PRO_PAWN],
        &[P::LANCE, P::KNIGHT, P::PRO_LANCE, P::PRO_KNIGHT],
        &[P::SILVER, P::GOLD, P::PRO_SILVER],
        &[P::BISHOP, P::ROOK, P::HORSE, P::DRAGON],
    ]
};

/// The squares on which a side can give check.
struct CheckingSquares {
    drops: Bitboard,
    /// Discovered checks are left out.
    moves: Bitboard,
}

fn checking_squares(
    board: &Board,
    side_index: usize,
    own: &SidePlanes,
    pawn_drops: Bitboard,
) -> CheckingSquares {
    let side = &board.sides[side_index];
    let enemy = &board.sides[1 - side_index];
    let mut drops = Bitboard::EMPTY;
    let mut moves = Bitboard::EMPTY;
    let Some(king) = enemy.king else { return CheckingSquares { drops, moves } };
    let checking = |kind| attacks(Piece::from_parts(enemy.color, kind), king, board.occupied());
    let zone = Bitboard::promotion_zone(side.color);
    for (kind, held) in HAND_KINDS.into_iter().zip(side.hand) {
        let squares = checking(kind);
        if held > 0 {
            drops |= if kind == PieceType::PAWN { squares & pawn_drops } else { squares };
        }
        moves |= squares & own.attacks(kind);
        if kind != PieceType::GOLD {
            let leaves_zone = (side.squares_of(kind) & zone).any();
            let promoting = if leaves_zone { own.attacks(kind) } else { own.attacks(kind) & zone };
            moves |= checking(kind.promote()) & (promoting | own.attacks(kind.promote()));
        }
    }
    CheckingSquares { drops: drops & !board.occupied(), moves: moves & !side.occupied }
}

/// Pieces attacked by a cheaper one, or attacked and not defended.
fn loose_pieces(side: &Side, own: &SidePlanes, enemy: &SidePlanes) -> Bitboard {
    let mut danger = enemy.attacked(1) & !own.attacked(1);
    let mut loose = Bitboard::EMPTY;
    for kinds in KINDS_BY_VALUE {
        for &kind in kinds {
            loose |= side.squares_of(kind) & danger;
        }
        // The attacks of these kinds endanger only the dearer ones that follow.
        for &kind in kinds {
            danger |= enemy.attacks(kind);
        }
    }
    loose
}

/// What the distant attackers would reach if their first blockers moved away.
fn x_rays(side: &Side, occupied: Bitboard) -> Bitboard {
    use PieceType as P;
    let mut behind = Bitboard::EMPTY;
    for kind in [P::LANCE, P::BISHOP, P::ROOK, P::HORSE, P::DRAGON] {
        let piece = Piece::from_parts(side.color, kind);
        for square in side.squares_of(kind).iter() {
            let direct = attacks(piece, square, occupied);
            behind |= attacks(piece, square, occupied & !direct) & !direct;
        }
    }
    behind
}

fn neighbours(square: Square) -> Bitboard {
    attacks(Piece::B_KING, square, Bitboard::EMPTY)
}

/// The planes of the mover (0) or the other side (1), in the order of docs/models.md.
fn extra_planes(
    board: &Board,
    side_index: usize,
    own: &SidePlanes,
    enemy: &SidePlanes,
) -> [Bitboard; PER_SIDE] {
    let side = &board.sides[side_index];
    let pawns = side.squares_of(PieceType::PAWN).iter();
    let pawn_drops =
        !pawns.fold(board.occupied(), |taken, pawn| taken | Bitboard::file_mask(pawn.file()));
    let CheckingSquares { drops, moves } = checking_squares(board, side_index, own, pawn_drops);
    let only_king_defends = enemy.attacks(PieceType::KING) & !enemy.attacked(2);
    let supported = (drops & own.attacked(1)) | (moves & own.attacked(2));
    let safe_checks = ((drops | moves) & !enemy.attacked(1)) | (supported & only_king_defends);
    let beside_king = own.attacks(PieceType::KING);
    [
        drops,
        moves,
        safe_checks,
        beside_king & !side.occupied & !enemy.attacked(1),
        side.shields,
        pawn_drops,
        loose_pieces(side, own, enemy),
        beside_king.iter().fold(Bitboard::EMPTY, |near, square| near | neighbours(square)),
        Bitboard::promotion_zone(side.color),
        x_rays(side, board.occupied()),
    ]
}

#[cfg(test)]
mod tests {
    use shogi::Position;

    use super::*;

    fn plane(sfen: &str, index: usize) -> String {
        let planes = KIND.planes(&Board::new(&Position::parse(sfen).unwrap()));
        let mut set = Vec::from_iter(planes.squares(BOARD_PLANES + index));
        set.sort_unstable();
        set.iter().map(|&square| Square::from_index(square).to_usi()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_planes_keep_their_meaning() {
        let sfen = "7nk/7s1/8P/9/4B4/9/9/9/K8 b G 1";
        assert_eq!(plane(sfen, 0), "1b");
        assert_eq!(plane(sfen, 1), "1b 2b");
        assert_eq!(plane(sfen, 2), "1b");
        assert_eq!(plane(sfen, 3), "8h 8i 9h");
        assert_eq!(plane(sfen, 6), "1c");
        assert_eq!(plane(sfen, 7), "7g 7h 7i 8g 8h 8i 9g 9h 9i");
        assert_eq!(plane(sfen, 9), "1a");
        assert_eq!(plane(sfen, 14), "2b");
        assert!(plane(sfen, 5).starts_with("2c 2d"));
        assert!(plane(sfen, 8).starts_with("1a 1b 1c 2a"));
    }

    #[test]
    fn white_sees_the_board_turned_round() {
        for index in 0..20 {
            assert_eq!(
                plane("7nk/7s1/8P/9/4B4/9/9/9/K8 b G 1", index),
                plane("8k/9/9/9/4b4/9/p8/1S7/KN7 w g 1", index)
            );
        }
    }
}
