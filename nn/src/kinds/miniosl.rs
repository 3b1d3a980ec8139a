//! The networks of Team GPS's `miniosl`.
//!
//! They were trained with seven steps of history. We give them *still* history, as if the pieces
//! had stood where they are all along, so that an evaluation depends on the position alone.

use shogi::{Bitboard, Color, Move, Piece, PieceType, Square, attacks};

use super::dlshogi;
use crate::board::{Board, PIECE_KINDS, Side, kind_index};
use crate::kind::{
    AddedMateHead, Channels, Encoder, Input, Kind, KnownModel, Package, ValueOutput,
};
use crate::planes::Layout;
use crate::{Averaging, Exploration, SearchConstants};

const SEARCH: SearchConstants = SearchConstants {
    root: Exploration { init: 0.43, base: 25_617.0, first_play_reduction: 0.0 },
    inner: Exploration { init: 0.5, base: 28_288.0, first_play_reduction: 0.12 },
    temperature: 1.75,
    check_factor: 1.65,
    averaging: Averaging { evaluation_weight: 2.0, discount: 7.0 },
    mate_effort: 5,
};

pub(super) const KIND: Kind = Kind {
    name: "miniosl",
    recognises: |file| file.has_input("input") && file.has_output("move"),
    inputs: &[Input { name: "input", first_channel: 0, sizes: &[176], is_required: true }],
    encoder: Encoder {
        layout: Layout::RanksFirst,
        spatial_planes: SPATIAL_PLANES,
        uniform_planes: UNIFORM_PLANES,
        encode,
        channels_of,
        hand_planes: |side, kind| {
            let start = side * HAND_PLANES + kind + usize::from(kind > 0);
            start..side * HAND_PLANES + kind + 2
        },
    },
    policy: "move",
    move_channel,
    value: ValueOutput { name: "value", width: 4, loss: -1.0 },
    search: SEARCH,
    known: &[KnownModel {
        name: "miniosl",
        bytes: 11_498_436,
        sha256: "c16bb9818346e39c1dc1219710fbbc41fd50261a4b3050196691448505b45a88",
        package: Some(Package {
            requirement: "miniosl==0.1.6",
            page: "https://pypi.org/project/miniosl/0.1.6/#files",
            credit: "Team GPS, two-clause BSD",
            model: "miniosl/pretrained/eval.onnx",
            licence: "miniosl-0.1.6.dist-info/LICENSE.osl",
        }),
        search: SEARCH,
        mate_head: Some(AddedMateHead {
            trunk_output: "/body/body/body.8/Mul_output_0",
            onnx: include_bytes!("../../../weights/miniosl/mate.onnx"),
        }),
        calibration: include_str!("../../../weights/miniosl/calibration.json"),
        gate: include_str!("../../../weights/miniosl/gate.json"),
        mentions: include_str!("../../../weights/miniosl/mentions.json"),
    }],
};

// The spatial planes are the mover's, the other side's, and one for the checking pieces. A side's
// planes start with its pieces, by kind. The constants below are the first planes of the other
// groups.
/// For lance, bishop and rook: the squares reached, then the empty ones beyond the first blocker.
const LINES: usize = PIECE_KINDS;
/// The eight lines from the king, up to the first piece.
const KING_LINES: usize = LINES + 6;
/// The squares that are attacked once, twice, three times, and more often.
const COVER: usize = KING_LINES + 1;
const SIDE_PLANES: usize = COVER + 4;
const CHECKERS: usize = 2 * SIDE_PLANES;
const SPATIAL_PLANES: usize = CHECKERS + 1;

// The uniform planes are each side's hand, a plane of ones, and the colour to move. A hand has one
// plane that counts pawns up to four, and then one for each of `HAND_KINDS`.
const HAND_PLANES: usize = 8;
const ONES: usize = 2 * HAND_PLANES;
const WHITE_TO_MOVE: usize = ONES + 1;
const UNIFORM_PLANES: usize = WHITE_TO_MOVE + 1;

fn encode(board: &Board) -> (Vec<Bitboard>, Vec<f32>) {
    const FULL_SET: [f32; 7] = [18.0, 4.0, 4.0, 4.0, 4.0, 2.0, 2.0];
    let mut spatial = Vec::with_capacity(SPATIAL_PLANES);
    let mut uniform = Vec::new();
    let occupied = board.occupied();
    let [mover, other] = &board.sides;
    for side in [mover, other] {
        spatial.extend(side_planes(side, occupied));
        uniform.push(side.hand[0].min(4) as f32 / 4.0);
        uniform.extend(side.hand.iter().zip(FULL_SET).map(|(&held, all)| held as f32 / all));
    }
    let mut checkers = Bitboard::EMPTY;
    if board.in_check
        && let Some(king) = mover.king
    {
        for (square, piece) in other.pieces() {
            if attacks(piece, square, occupied).test(king) {
                checkers.set(square);
            }
        }
    }
    spatial.push(checkers);
    uniform.extend([1.0, f32::from(board.turn() == Color::White)]);
    (spatial, uniform)
}

fn side_planes(side: &Side, occupied: Bitboard) -> [Bitboard; SIDE_PLANES] {
    use PieceType as P;
    let lines = |kind, square: Square, occupied| {
        attacks(Piece::from_parts(side.color, kind), square, occupied)
    };
    let mut planes = [Bitboard::EMPTY; SIDE_PLANES];
    // The squares that are attacked at least once, twice, and so on.
    let mut covered = [Bitboard::EMPTY; 5];
    for (square, piece) in side.pieces() {
        planes[kind_index(piece.piece_type())].set(square);
        let mut carry = attacks(piece, square, occupied);
        for level in &mut covered[..4] {
            let already_covered = *level & carry;
            *level |= carry;
            carry = already_covered;
        }
        let (plane, kind) = match piece.piece_type() {
            P::LANCE => (LINES, P::LANCE),
            P::BISHOP | P::HORSE => (LINES + 2, P::BISHOP),
            P::ROOK | P::DRAGON => (LINES + 4, P::ROOK),
            _ => continue,
        };
        let reached = lines(kind, square, occupied);
        planes[plane] |= reached;
        planes[plane + 1] |= lines(kind, square, occupied & !reached) & !reached & !occupied;
    }
    if let Some(king) = side.king {
        planes[KING_LINES] = lines(P::BISHOP, king, occupied) | lines(P::ROOK, king, occupied);
    }
    for level in 0..4 {
        planes[COVER + level] = covered[level] & !covered[level + 1];
    }
    planes
}

/// The network's channels of one of our planes. Channels 62 and 63, a threat of mate in one, and
/// what history says of the moves themselves stay at zero.
fn channels_of(plane: usize) -> Channels {
    /// Within a side's channels, by [`kind_index`].
    const PIECE_CHANNELS: [usize; PIECE_KINDS] = [8, 9, 10, 11, 12, 13, 7, 6, 0, 1, 2, 3, 4, 5];
    const EMPTY_SQUARES: usize = 14;
    let history = |offset: usize| (0..7).map(move |step| 64 + 16 * step + offset);
    let single = |channel| vec![(channel, 1.0)];
    if let Some(plane) = plane.checked_sub(SPATIAL_PLANES) {
        return match (plane, plane / HAND_PLANES, plane % HAND_PLANES) {
            (ONES, ..) => vec![(EMPTY_SQUARES, 1.0), (15, 1.0)],
            (WHITE_TO_MOVE, ..) => single(60),
            (_, side, 0) => single(58 + side),
            (_, side, kind) => single(37 + 7 * side - kind),
        };
    }
    match (plane / SIDE_PLANES, plane % SIDE_PLANES) {
        _ if plane == CHECKERS => single(61),
        (side, kind @ ..LINES) => {
            let mut channels = vec![16 * (1 - side) + PIECE_CHANNELS[kind]];
            channels.extend(history(7 + side));
            if kind == kind_index(PieceType::KING) {
                // Each step has the king of the side that then moved.
                channels.extend(history(3).skip(1 - side).step_by(2));
            }
            channels
                .into_iter()
                .map(|channel| (channel, 1.0))
                .chain([(EMPTY_SQUARES, -1.0)])
                .collect()
        }
        (side, line @ LINES..COVER) => single(44 + 2 * (line - LINES) + side),
        (side, level) => {
            history(14 + side).map(|channel| (channel, (level - COVER + 1) as f32 / 4.0)).collect()
        }
    }
}

/// miniosl has the same policy channels as dlshogi, in another order.
fn move_channel(mv: Move, turn: Color) -> usize {
    const DIRECTIONS: [usize; 10] = [8, 7, 9, 10, 11, 13, 12, 14, 15, 16];
    match dlshogi::move_channel(mv, turn) {
        channel @ ..20 => DIRECTIONS[channel % 10] + channel / 10 * 10,
        drop => (drop - 19) % 7,
    }
}
