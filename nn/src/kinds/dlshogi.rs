//! dlshogi's models: its planes, its numbering of moves and its search constants.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::Range;

use shogi::{Bitboard, Color, Move, PieceType};

use crate::board::{Board, PIECE_KINDS, Side, kind_index};
use crate::kind::{Encoder, Input, Kind, ValueOutput};
use crate::planes::Layout;
use crate::{Averaging, Exploration, SearchConstants};

/// A side's planes are its pieces by kind, its attacks by kind, and then the squares that it
/// attacks at least once, twice and three times.
const SIDE_PLANES: usize = ATTACK_COUNTS + 3;
const ATTACK_COUNTS: usize = 2 * PIECE_KINDS;
/// The planes of `input1`.
pub(crate) const BOARD_PLANES: usize = 2 * SIDE_PLANES;
/// `input2` holds flags: for each side's hand, for check, and then for each side's entering king.
pub(crate) const FLAGS: usize = FIRST_ENTERING_FLAG + 2 * ENTERING_FLAGS;
const HAND_FLAGS: usize = 28;
const CHECK_FLAG: usize = 2 * HAND_FLAGS;
const FIRST_ENTERING_FLAG: usize = CHECK_FLAG + 1;
const ENTERING_FLAGS: usize = 31;
/// The sizes of `input2` without the entering-king flags, and with them.
pub(super) const FLAG_COUNTS: [usize; 2] = [FIRST_ENTERING_FLAG, FLAGS];
/// How many of each of `HAND_KINDS` are counted.
const HAND_PLANES: [usize; 7] = [8, 4, 4, 4, 4, 2, 2];

pub(super) const KIND: Kind = Kind {
    name: "dlshogi",
    recognises: |_| true,
    inputs: &[
        Input { name: "input1", first_channel: 0, sizes: &[BOARD_PLANES], is_required: true },
        Input {
            name: "input2",
            first_channel: BOARD_PLANES,
            sizes: &FLAG_COUNTS,
            is_required: true,
        },
    ],
    encoder: Encoder {
        layout: Layout::FilesFirst,
        spatial_planes: BOARD_PLANES,
        uniform_planes: FLAGS,
        encode: |board| {
            let spatial = SidePlanes::both(board).into_iter().flat_map(|planes| planes.0).collect();
            (spatial, flags(board, |missing| Some(missing.max(0))))
        },
        channels_of: |plane| vec![(plane, 1.0)],
        hand_planes,
    },
    policy: "output_policy",
    move_channel,
    value: ValueOutput { name: "output_value", width: 1, loss: 0.0 },
    search: SearchConstants {
        root: Exploration { init: 1.16, base: 25_617.0, first_play_reduction: 0.0 },
        inner: Exploration { init: 1.44, base: 28_288.0, first_play_reduction: 0.27 },
        temperature: 1.74,
        check_factor: 1.0,
        averaging: Averaging::MEAN,
        mate_effort: 1,
    },
    known: &[],
};

/// One side's share of `input1`: pieces by kind, attacks by kind, and attack counts.
pub(super) struct SidePlanes(pub [Bitboard; SIDE_PLANES]);

impl SidePlanes {
    /// The mover's, then the other side's.
    pub(super) fn both(board: &Board) -> [Self; 2] {
        board.sides.each_ref().map(|side| Self::new(side, board.occupied()))
    }

    fn new(side: &Side, occupied: Bitboard) -> Self {
        let mut planes = [Bitboard::EMPTY; SIDE_PLANES];
        for (square, piece) in side.pieces() {
            let kind = kind_index(piece.piece_type());
            let attacks = shogi::attacks(piece, square, occupied);
            planes[kind].set(square);
            planes[PIECE_KINDS + kind] |= attacks;
            let second_time = planes[ATTACK_COUNTS] & attacks;
            let third_time = planes[ATTACK_COUNTS + 1] & attacks;
            planes[ATTACK_COUNTS] |= attacks;
            planes[ATTACK_COUNTS + 1] |= second_time;
            planes[ATTACK_COUNTS + 2] |= third_time;
        }
        Self(planes)
    }

    pub(super) fn attacks(&self, kind: PieceType) -> Bitboard {
        self.0[PIECE_KINDS + kind_index(kind)]
    }

    /// The squares that it attacks at least so many times, from 1 to 3.
    pub(super) fn attacked(&self, times: usize) -> Bitboard {
        self.0[ATTACK_COUNTS + times - 1]
    }
}

fn hand_planes(side_index: usize, kind: usize) -> Range<usize> {
    let start = HAND_FLAGS * side_index + HAND_PLANES[..kind].iter().sum::<usize>();
    start..start + HAND_PLANES[kind]
}

/// The values of `input2`. Two groups of flags count the pieces and the points that a declaration
/// still lacks. `plane_for` turns such a count, which is negative once there are spare ones, into
/// the flag to set within its group.
pub(super) fn flags(board: &Board, plane_for: fn(i32) -> Option<i32>) -> Vec<f32> {
    let mut flags = vec![0.0; FLAGS];
    flags[CHECK_FLAG] = f32::from(board.in_check);
    for (side_index, side) in board.sides.iter().enumerate() {
        for (kind, &count) in side.hand.iter().enumerate() {
            for plane in hand_planes(side_index, kind).take(count as usize) {
                flags[plane] = 1.0;
            }
        }
        let entering =
            &mut flags[FIRST_ENTERING_FLAG + ENTERING_FLAGS * side_index..][..ENTERING_FLAGS];
        entering[0] = f32::from(side.king_has_entered());
        let target = if side.color == Color::Black { 28 } else { 27 };
        for (group, missing) in [
            (1..11, 10 - side.pieces_in_zone as i32),
            (11..31, target - side.declaration_points as i32),
        ] {
            if let Some(plane) = plane_for(missing)
                && let Some(flag) = entering[group].get_mut(plane as usize)
            {
                *flag = 1.0;
            }
        }
    }
    flags
}

/// Channels 0 to 9 are the directions of a move, 10 to 19 those directions with a promotion, and
/// the rest are the drops.
pub(super) fn move_channel(mv: Move, turn: Color) -> usize {
    if let Some(kind) = mv.dropped_piece() {
        return 20 + kind_index(kind);
    }
    let [from, to] =
        [mv.from_sq(), mv.to_sq()].map(|square| Layout::FilesFirst.index(square, turn) as i16);
    let files = to / 9 - from / 9;
    let ranks = to % 9 - from % 9;
    let direction = match (files.cmp(&0), ranks.cmp(&0)) {
        _ if (files, ranks) == (1, -2) => 8,
        _ if (files, ranks) == (-1, -2) => 9,
        (Equal, Less) => 0,
        (Greater, Less) => 1,
        (Less, Less) => 2,
        (Greater, Equal) => 3,
        (Less, Equal) => 4,
        (Equal, _) => 5,
        (Greater, Greater) => 6,
        (Less, Greater) => 7,
    };
    direction + 10 * usize::from(mv.is_promotion())
}

#[cfg(test)]
mod tests {
    use shogi::Position;

    use super::*;
    use crate::kinds::kansosen;

    fn set_flags(kind: &Kind, position: &str) -> Vec<usize> {
        let planes = kind.planes(&Board::new(&Position::parse(position).unwrap()));
        (0..FLAGS).filter(|&flag| planes.uniform[flag] == 1.0).collect()
    }

    #[test]
    fn planes_and_labels_have_dlshogis_check_values() {
        let label = |text, turn| KIND.label(Move::from_usi(text).unwrap(), turn);
        assert_eq!(
            ["7g7f", "2h7h", "2i3g", "8h2b+", "G*5b"].map(|text| label(text, Color::Black)),
            [59, 304, 672, 982, 2143]
        );
        assert_eq!(["3c3d", "B*4e"].map(|text| label(text, Color::White)), [59, 1993]);
        let position = "startpos moves 7g7f 3c3d 8h2b+";
        let planes = KIND.planes(&Board::new(&Position::parse(position).unwrap()));
        assert_eq!(planes.spatial.iter().map(|plane| plane.count()).sum::<u32>(), 247);
        assert_eq!(Vec::from_iter(planes.squares(43)), [70]);
        assert_eq!(set_flags(&KIND, position), [52, 98, 117]);
    }

    #[test]
    fn spare_points_and_pieces_keep_the_last_plane_for_dlshogi_alone() {
        let entering = |kind, position| {
            set_flags(kind, position).into_iter().filter(|&flag| flag > 56).collect::<Vec<_>>()
        };
        let enough = "4k4/9/9/9/9/9/9/9/4K4 w 2R2B4G4S 1";
        let spare = "4k4/9/9/9/9/9/9/9/4K4 w 2R2B4G4SP 1";
        assert_eq!([entering(&KIND, enough), entering(&KIND, spare)], [[99], [99]]);
        assert_eq!(entering(&kansosen::KIND, enough), [99]);
        assert_eq!(entering(&kansosen::KIND, spare), [0; 0]);
        let eleven_pieces = "GG2K4/9/PPPPPPPPP/9/9/9/9/9/4k4 b - 1";
        assert_eq!(entering(&KIND, eleven_pieces), [57, 58, 85, 88]);
        assert_eq!(entering(&kansosen::KIND, eleven_pieces), [57, 85, 88]);
    }
}
