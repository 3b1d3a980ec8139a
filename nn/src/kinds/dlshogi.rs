//! dlshogi's models: its planes, its numbering of moves and its search constants.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::Range;

use shogi::{Bitboard, Color, Move, PieceType};

use super::{Encoder, Input, Kind, ValueOutput};
use crate::board::{Army, Board, KINDS, kind_index};
use crate::planes::Layout;
use crate::{Exploration, SearchConstants};

const SIDE_PLANES: usize = 2 * KINDS + 3;
/// `input1`.
pub(crate) const BOARD_PLANES: usize = 2 * SIDE_PLANES;
/// `input2` without the entering-king planes, and with them.
pub(super) const FLAG_COUNTS: [usize; 2] = [57, FLAGS];
pub(crate) const FLAGS: usize = 119;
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
            let spatial = Side::both(board).into_iter().flat_map(|side| side.0).collect();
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
        discount: 0.0,
        mate_effort: 1,
    },
    known: &[],
};

/// One side's share of `input1`: pieces by kind, attacks by kind, and attack counts.
pub(super) struct Side(pub [Bitboard; SIDE_PLANES]);

impl Side {
    /// The mover's, then the other side's.
    pub(super) fn both(board: &Board) -> [Self; 2] {
        board.armies.each_ref().map(|army| Self::new(army, board.occupied()))
    }

    fn new(army: &Army, occupied: Bitboard) -> Self {
        let mut planes = [Bitboard::EMPTY; SIDE_PLANES];
        for (square, piece) in army.pieces() {
            let kind = kind_index(piece.piece_type());
            let attacks = shogi::attacks(piece, square, occupied);
            planes[kind].set(square);
            planes[KINDS + kind] |= attacks;
            let (again, third_time) = (planes[28] & attacks, planes[29] & attacks);
            planes[30] |= third_time;
            planes[29] |= again;
            planes[28] |= attacks;
        }
        Self(planes)
    }

    pub(super) fn attacks(&self, kind: PieceType) -> Bitboard {
        self.0[KINDS + kind_index(kind)]
    }

    /// The squares that it attacks at least so many times, from 1 to 3.
    pub(super) fn attacked(&self, times: usize) -> Bitboard {
        self.0[2 * KINDS + times - 1]
    }
}

fn hand_planes(side: usize, kind: usize) -> Range<usize> {
    let start = 28 * side + HAND_PLANES[..kind].iter().sum::<usize>();
    start..start + HAND_PLANES[kind]
}

/// `input2`. Two groups count what a declaration still lacks: `plane_for` gives the plane within
/// its group for so many missing pieces or points, which are below zero once there are spare ones.
pub(super) fn flags(board: &Board, plane_for: fn(i32) -> Option<i32>) -> Vec<f32> {
    let mut flags = vec![0.0; FLAGS];
    flags[56] = f32::from(board.in_check);
    for (side, army) in board.armies.iter().enumerate() {
        for (kind, &count) in army.hand.iter().enumerate() {
            hand_planes(side, kind).take(count as usize).for_each(|plane| flags[plane] = 1.0);
        }
        let entering = &mut flags[57 + 31 * side..][..31];
        entering[0] = f32::from(army.king_has_entered());
        let (pieces, points) = army.entering;
        let target = if army.color == Color::Black { 28 } else { 27 };
        for (group, missing) in [(1..11, 10 - pieces as i32), (11..31, target - points as i32)] {
            if let Some(plane) = plane_for(missing)
                && let Some(flag) = entering[group].get_mut(plane as usize)
            {
                *flag = 1.0;
            }
        }
    }
    flags
}

/// Ten directions, the same with a promotion, then the drops.
pub(super) fn move_channel(mv: Move, turn: Color) -> usize {
    if let Some(kind) = mv.dropped_piece() {
        return 20 + kind_index(kind);
    }
    let [from, to] =
        [mv.from_sq(), mv.to_sq()].map(|square| Layout::FilesFirst.index(square, turn) as i16);
    let (files, ranks) = (to / 9 - from / 9, to % 9 - from % 9);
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
        let (enough, spare) =
            ("4k4/9/9/9/9/9/9/9/4K4 w 2R2B4G4S 1", "4k4/9/9/9/9/9/9/9/4K4 w 2R2B4G4SP 1");
        assert_eq!([entering(&KIND, enough), entering(&KIND, spare)], [[99], [99]]);
        assert_eq!(entering(&kansosen::KIND, enough), [99]);
        assert_eq!(entering(&kansosen::KIND, spare), [0; 0]);
        let eleven_pieces = "GG2K4/9/PPPPPPPPP/9/9/9/9/9/4k4 b - 1";
        assert_eq!(entering(&KIND, eleven_pieces), [57, 58, 85, 88]);
        assert_eq!(entering(&kansosen::KIND, eleven_pieces), [57, 85, 88]);
    }
}
